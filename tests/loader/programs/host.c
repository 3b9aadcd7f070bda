/* A program that does all its work in a library, so that each call needs a walk up the stack. */
int scenarios(int argc, char **argv);

int main(int argc, char **argv) { return scenarios(argc, argv) != 0; }
