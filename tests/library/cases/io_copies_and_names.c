// A copy counts once and adds to both of its files. Calls on names count for regular files, and where they fail.
// ranks: 1
// unchanged: stdout
// expect: call=copy_file_range count=3 bytes=1000
// expect: call=sendfile count=2 bytes=330
// expect: call=splice count=2 bytes=14
// expect: call=read count=0
// expect: call=file name=from bytes_read=1337 bytes_written=1000
// expect: call=file name=to bytes_read=0 bytes_written=1307 metas=8
// expect: call=posix_fallocate,fallocate,ftruncate,truncate,rename,renameat,renameat2,unlinkat,remove count=1 bytes=0
// expect: call=unlink count=2
// expect: call=file name=second metas=1
// expect: call=file name=third metas=1
// expect: call=file name=fourth metas=1
// expect: call=file count=7
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static void show(const char *call, long result) {
  printf("%s: %ld, errno %d\n", call, result, errno);
  errno = EDOM;
}

#define SHOW(call) show(#call, call)

static void copy(int from, int to) {
  int ends[2], others[2];
  SHOW(pipe(ends) + pipe(others));
  SHOW(copy_file_range(from, &(off_t){0}, to, NULL, 5000, 0)); /* short */
  SHOW(copy_file_range(from, &(off_t){1000}, to, NULL, 5000, 0));
  SHOW(copy_file_range(from, &(off_t){0}, -1, NULL, 5000, 0));
  SHOW(sendfile(to, from, &(off_t){0}, 300));
  SHOW(sendfile(ends[1], from, &(off_t){0}, 30));
  SHOW(splice(from, &(off_t){0}, ends[1], NULL, 7, 0));
  SHOW(splice(ends[0], NULL, to, NULL, 7, 0));
  SHOW(splice(ends[0], NULL, others[1], NULL, 5, 0)); /* no file */
}

static void rename_and_remove(void) {
  SHOW(rename("to", "second"));
  SHOW(renameat(AT_FDCWD, "second", AT_FDCWD, "third"));
  SHOW(renameat2(AT_FDCWD, "third", AT_FDCWD, "fourth", 0));
  SHOW(symlink("fourth", "link") + mkdir("folder", 0700) + mkfifo("fifo", 0600));
  SHOW(unlink("link") + remove("folder") + unlink("fifo") + unlink("/dev/shm/no such file")); /* none counts */
  SHOW(unlink("fourth"));
  SHOW(unlink("fourth"));
  SHOW(mknod("empty", S_IFREG | 0600, 0) + mknod("void", S_IFREG | 0600, 0));
  SHOW(unlinkat(open(".", O_PATH), "empty", 0));
  SHOW(remove("void"));
}

static int open_descriptors(void) {
  int count = 0;
  for (int fd = 0; fd < 1024; fd++) count += fcntl(fd, F_GETFD) != -1;
  return count;
}

int main(int argc, char **argv) {
  static const char data[1000];
  MPI_Init(&argc, &argv);
  int open_before = open_descriptors();
  int from = open("from", O_RDWR | O_CREAT, 0600), to = open("to", O_WRONLY | O_CREAT, 0600);
  errno = EDOM;
  SHOW(write(from, data, sizeof data));
  copy(from, to);
  SHOW(posix_fallocate(to, 0, 8192));
  SHOW(fallocate(to, 0, 0, 16384));
  SHOW(ftruncate(to, 100));
  SHOW(truncate("to", 10));
  SHOW(lseek(to, 0, SEEK_END));
  SHOW(close(to));
  rename_and_remove();
  SHOW(open_descriptors() - open_before); /* none has leaked */
  return MPI_Finalize();
}
