// The bytes of a stream count once, also where getc_unlocked and putc_unlocked are inlined, or ungetc puts them back.
// ranks: 1
// flags: -O2 -pthread
// unchanged: stdout
// expect: call=file name=inlined bytes_written=10000 bytes_read=10000
// expect: call=file name=mixed bytes_written=15000 bytes_read=15000
// expect: call=file name=short bytes_written=5 bytes_read=3
// expect: call=file name=peeked bytes_written=6000 bytes_read=6001
// expect: call=file name=paused bytes_written=2
// expect: call=file name=shared bytes_written=60000
// expect: call=file name=threads bytes_written=120000
// expect: call=fputs region=mixed count=3000 bytes=12000
// expect: call=putc region=mixed bytes=3000
// expect: call=fread region=peeked count=1 bytes=5996
#define _GNU_SOURCE
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static char room[6000];
static const char *volatile word = "word";

static void inlined(FILE *file) {
  long sum = 0;
  for (int at = 0; at < 10000; at++) putc_unlocked(at % 100, file);
  rewind(file);
  for (int next; (next = getc_unlocked(file)) != EOF;) sum += next;
  printf("sum %ld\n", sum);
}

static void mixed(FILE *file) {
  for (int line = 0; line < 3000; line++) {
    fputs(word, file);
    putc_unlocked('\n', file);
  }
  rewind(file);
  while (getc_unlocked(file) != EOF && fgets(room, 9, file)) continue;
  printf("at %ld\n", ftell(file));
}

/* Its buffer never runs out. */
static void briefly(FILE *file) {
  fputs(word, file);
  putc_unlocked('!', file);
  rewind(file);
  int first = fgetc(file), second = getc_unlocked(file), third = getc_unlocked(file);
  printf("%c%c%c\n", first, second, third);
}

static void peeked(FILE *file) {
  int number = 0;
  fputs("12 ", file);
  fwrite(room, 1, sizeof room - 3, file);
  rewind(file);
  ungetc(getc_unlocked(file), file);
  ungetc(fgetc(file), file);
  if (fscanf(file, "%d", &number) != 1) return;
  ungetc(fgetc(file), file);
  fgetc(file), fgetc(file);
  ungetc('a', file), ungetc('b', file);
  printf("number %d, then %zu\n", number, fread(room, 1, sizeof room, file));
  ungetc('c', file);
  rewind(file); /* what is read after a seek is read anew */
  fgetc(file);
}

static void paused(FILE *file) {
  fputc('a', file);
  MPI_Pcontrol(0);
  fputs(word, file);
  MPI_Pcontrol(1);
  fputc('b', file);
}

static void *put_characters(void *file) {
  for (int at = 0; at < 20000; at++) {
    flockfile(file);
    putc_unlocked('x', file);
    funlockfile(file);
  }
  return NULL;
}

static void *put_words(void *file) {
  for (int at = 0; at < 10000; at++) fputs(word, file);
  return NULL;
}

static void in_three_threads(void *(*work)(void *), FILE *file) {
  pthread_t threads[3];
  for (int at = 0; at < 3; at++) pthread_create(&threads[at], NULL, work, file);
  for (int at = 0; at < 3; at++) pthread_join(threads[at], NULL);
}

static void shared(FILE *file) { in_three_threads(put_characters, file); }
static void threads(FILE *file) { in_three_threads(put_words, file); }

static void on_file(const char *name, void (*step)(FILE *)) {
  MPI_Pcontrol(1, name);
  FILE *file = fopen(name, "w+");
  step(file);
  fclose(file);
  MPI_Pcontrol(-1, name);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  on_file("inlined", inlined);
  on_file("mixed", mixed);
  on_file("short", briefly);
  on_file("peeked", peeked);
  on_file("paused", paused);
  on_file("shared", shared);
  on_file("threads", threads);
  return MPI_Finalize();
}
