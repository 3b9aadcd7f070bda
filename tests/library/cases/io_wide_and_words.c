// Wide characters count as the bytes that they take in the file. A short transfer counts as far as it got.
// ranks: 1
// flags: -O0 -fno-builtin
// unchanged: stdout
// stdout: wide has 31 bytes
// expect: call=fputwc,fgetwc,putwc count=1 bytes=3
// expect: call=fputws,fgetws count=1 bytes=7
// expect: call=fwprintf count=1 bytes=18
// expect: call=getwc count=2 bytes=3
// expect: call=fwscanf count=1 bytes=18
// expect: call=file name=wide bytes_written=31 bytes_read=31
// expect: call=putw count=2 bytes=8
// expect: call=getw count=3 bytes=8
// expect: call=gets count=2 bytes=6
// expect: call=file name=limited bytes_written=5000
// expect: call=fwrite count=3 bytes=5000
#define _GNU_SOURCE
#include <errno.h>
#include <locale.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <wchar.h>

char *gets(char *line);

static void wide(void) {
  wchar_t room[16];
  int number = 0;
  FILE *file = fopen("wide", "w+");
  fputwc(L'€', file), putwc(L'€', file), fputws(L"größ\n", file);
  fwprintf(file, L"%ls %d %s", L"𝄞é", 1234567, "€");
  printf("wide has %ld bytes\n", ftell(file));
  rewind(file);
  fgetwc(file), ungetwc(getwc(file), file), getwc(file), fgetws(room, 16, file);
  int items = fwscanf(file, L"%15ls %d %15ls", room, &number, room);
  printf("%d items, %d\n", items, number);
}

static void words_and_lines(void) {
  char line[8];
  FILE *file = fopen("words", "w+");
  putw(7, file), putw(EOF, file);
  rewind(file);
  for (int at = 0; at < 3; at++) printf("word %d\n", getw(file));
  freopen("lines", "w+", stdin);
  fputs("abc\nde", stdin);
  rewind(stdin);
  for (int at = 0; at < 2; at++) printf("line %s\n", gets(line)); /* NOLINT: that function is what is tested */
}

static void past_the_limit(void) {
  static const char data[3][3000];
  struct rlimit limit;
  FILE *file = fopen("limited", "w");
  setvbuf(file, NULL, _IONBF, 0);
  signal(SIGXFSZ, SIG_IGN);
  getrlimit(RLIMIT_FSIZE, &limit);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){5000, limit.rlim_max});
  size_t none = fwrite(data, 0, 3, file), some = fwrite(data, 3000, 3, file), more = fwrite(data, 3000, 3, file);
  int error = errno;
  setrlimit(RLIMIT_FSIZE, &limit);
  printf("items %zu %zu %zu, errno %d, error %d\n", none, some, more, error, ferror(file));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (!setlocale(LC_CTYPE, "C.UTF-8")) return 1;
  wide();
  words_and_lines();
  past_the_limit();
  return MPI_Finalize();
}
