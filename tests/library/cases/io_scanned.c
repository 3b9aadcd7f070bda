// scanf takes what the stream's position says, whatever its format and wherever the buffer ends, also in two threads.
// Plain numbers seldom make the library ask for that position.
// ranks: 1
// flags: -pthread -rdynamic
// unchanged: stdout
// stdout: seldom asked
// expect: call=file name=numbers bytes_written=108890 bytes_read=217780
#define _GNU_SOURCE
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUMBERS = 20000 };
static _Atomic int asked;

off_t ftello(FILE *file) {
  asked++;
  return ftell(file);
}

static void *read_numbers(void *file) {
  for (int number; fscanf(file, "%d", &number) == 1;) continue;
  return NULL;
}

static void numbers(void) {
  pthread_t thread;
  FILE *file = fopen("numbers", "w");
  for (int number = 0; number < NUMBERS; number++) fprintf(file, "%d\n", number);
  read_numbers(freopen("numbers", "r", file));
  puts(asked < NUMBERS / 50 ? "seldom asked" : "often asked");
  rewind(file);
  pthread_create(&thread, NULL, read_numbers, file);
  read_numbers(file);
  pthread_join(thread, NULL);
}

static void anything(void) {
  static const char *const pieces[] = {" ", "\n", "12", "-3.5e2", "word", ",", "%", "\t \n", "\xc3\xa9"};
  static const char *const formats[] = {"%*d",     "%*s",       " ",         "%*c",      "%*9c",
                                        "%*[^\n]", "%*lf,%*f ", "%%",        "word %*s", "%*3s%*c",
                                        "%*300c",  "%*[^,]",    "%*s%*s%*s", "%*hhd",    "%*'d"};
  static char buffer[128];
  FILE *file = fopen("anything", "w");
  for (int at = 0; at < 50000; at++)
    for (int piece = rand() % 9, times = rand() % 200 ? 1 : 300; times--;) fputs(pieces[piece], file);
  fclose(file);
  file = fopen("anything", "r");
  setvbuf(file, buffer, _IOFBF, sizeof buffer);
  while (!feof(file) && fscanf(file, formats[rand() % (sizeof formats / sizeof *formats)], NULL) >= EOF)
    if (rand() % 20 == 0 && fgetc(file) != EOF) ungetc('x', file);
  printf("expect: call=file name=anything bytes_read=%ld\n", ftell(file));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  numbers();
  anything();
  return MPI_Finalize();
}
