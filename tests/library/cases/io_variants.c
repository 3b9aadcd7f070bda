// Each spelling of each I/O call, with the standard streams sent to and taken from a file.
// ranks: 1
// flags: -O0 -fno-builtin
// expect: call=creat,openat,mkstemp,mkostemp,mkstemps,mkostemps,tmpfile,fdopen count=1
// expect: call=fdatasync,fsync,syncfs,sync_file_range,fsetpos,fseek,fseeko,rewind count=1 bytes=0
// expect: call=pwrite,pread,pwritev,preadv,pwritev2,preadv2 count=2 bytes=8
// expect: call=writev,readv,dprintf,vdprintf,vfprintf,vprintf,printf,puts,fprintf count=1 bytes=4
// expect: call=fputc,putc,putchar,fgetc,getc,getchar count=2 bytes=2
// expect: call=fputs,fwrite,fgets,fread count=2 bytes=8
// expect: call=getline,getdelim count=1 bytes=4
// expect: call=fscanf,scanf count=1 bytes=4
// expect: call=fflush count=2
// expect: call=file name=plain bytes_written=36 bytes_read=28
// expect: call=file name=text bytes_written=42 bytes_read=38
// expect: call=write,read count=0
#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

static char line[] = "123\n", room[8];

static void print_listed(int fd, const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  vdprintf(fd, format, rest);
  vfprintf(stdout, format, rest);
  vprintf(format, rest);
  va_end(rest);
}

static void on_descriptors(int out, int in) {
  const struct iovec parts[] = {{room, 1}, {room + 1, 3}};
  writev(out, parts, 2), readv(in, parts, 2);
  pwrite(out, line, 4, 0), pwrite64(out, line, 4, 0), pread(in, room, 4, 0), pread64(in, room, 4, 0);
  pwritev(out, parts, 2, 0), pwritev64(out, parts, 2, 0), preadv(in, parts, 2, 0), preadv64(in, parts, 2, 0);
  pwritev2(out, parts, 2, 0, 0), pwritev64v2(out, parts, 2, 0, 0);
  preadv2(in, parts, 2, 0, 0), preadv64v2(in, parts, 2, 0, 0);
  dprintf(out, "%d\n", 123);
  fsync(out), fdatasync(out), syncfs(out), sync_file_range(out, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static void write_text(int fd) {
  print_listed(fd, "123\n");
  printf("%d\n", 123), fprintf(stdout, "%d\n", 123), puts("123");
  fputs(line, stdout), fputs_unlocked(line, stdout), fwrite(line, 2, 2, stdout), fwrite_unlocked(line, 4, 1, stdout);
  fputc('a', stdout), fputc_unlocked('b', stdout), putc('c', stdout), putc_unlocked('d', stdout);
  putchar('e'), putchar_unlocked('f');
  fflush(stdout), fflush_unlocked(stdout);
}

static void read_text(void) {
  char *grown = NULL;
  size_t size = 0;
  fpos_t start;
  fgetpos(stdin, &start), fsetpos(stdin, &start), fseek(stdin, 1, SEEK_SET), fseeko(stdin, 2, SEEK_SET), rewind(stdin);
  fgets(room, 8, stdin), fgets_unlocked(room, 8, stdin), fread(room, 2, 2, stdin), fread_unlocked(room, 1, 4, stdin);
  getline(&grown, &size, stdin), getdelim(&grown, &size, '\n', stdin);
  fscanf(stdin, "%3s%*c", room), scanf("%3s%*c", room);
  fgetc(stdin), fgetc_unlocked(stdin), getc(stdin), getc_unlocked(stdin), getchar(), getchar_unlocked();
  free(grown);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int out = creat("plain", 0600), in = openat(AT_FDCWD, "plain", O_RDONLY);
  on_descriptors(out, in);
  freopen("text", "w", stdout), freopen("text", "r", stdin);
  write_text(out);
  read_text();
  fdopen(in, "r"), tmpfile();
  mkstemp((char[]){"aXXXXXX"}), mkostemp((char[]){"bXXXXXX"}, 0);
  mkstemps((char[]){"cXXXXXX.x"}, 2), mkostemps((char[]){"dXXXXXX.x"}, 2, 0);
  return MPI_Finalize();
}
