// The variants that fortification and 64-bit offsets select have their base names.
// flags: -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64
// stdout: rank 1: pwrite 777, pread 333, read 333, fread 333.
// expect: call=open rank=0 count=2
// expect: call=pwrite rank=0 count=1 bytes=777
// expect: call=pread rank=0 count=1 bytes=333
// expect: call=read rank=0 count=1 bytes=333
// expect: call=fopen rank=0 count=1
// expect: call=fread rank=0 count=1 bytes=333
// expect: call=pwrite64 count=0
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

// Values that the compiler cannot know make it call the checking variants.
static volatile size_t length = 333;
static volatile int read_only = O_RDONLY;

int main(int argc, char **argv) {
  int rank;
  char path[32], data[1000] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  snprintf(path, sizeof path, "data.%d", rank);

  int fd = open(path, O_CREAT | O_WRONLY, 0600);  // open64
  long by_pwrite = pwrite(fd, data, 777, 0);      // pwrite64
  close(fd);

  fd = open(path, read_only);                   // __open64_2
  long by_pread = pread(fd, data, length, 10);  // __pread64_chk
  long by_read = read(fd, data, length);        // __read_chk
  close(fd);

  FILE *file = fopen(path, "r");                 // fopen64
  long by_fread = fread(data, 1, length, file);  // __fread_chk
  fclose(file);

  printf("rank %d: pwrite %ld, pread %ld, read %ld, fread %ld.\n", rank, by_pwrite, by_pread, by_read, by_fread);
  return MPI_Finalize();
}
