/* Keeps the loader busy, for locks.c. */
#include <stddef.h>

void *hold_list_of_files(void *unused);

__attribute__((constructor)) static void hold(void) { hold_list_of_files(NULL); }
