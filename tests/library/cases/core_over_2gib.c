// Sizes do not wrap at 31 or 32 bits: a real message of 2049 MiB, and a broadcast of one 5 GiB element.
// stdout: last byte 7.
// expect: call=MPI_Send rank=0 peer=1 count=1 bytes=2148532224
// expect: call=MPI_Recv rank=1 peer=0 count=1 bytes=2148532224
// expect: call=MPI_Bcast rank=0 count=2 bytes=10737418240
// expect: call=traffic rank=0 peer=1 count=1 bytes=2148532224
#define _GNU_SOURCE
#include <mpi.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const size_t MIB = 1 << 20;

// A long buffer that needs little memory: the same 4 MiB, mapped over and over.
static char *mirrored_buffer(size_t bytes) {
  const size_t piece = 4 * MIB;
  int fd = memfd_create("piece", 0);
  char *buffer = mmap(NULL, bytes + piece, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (ftruncate(fd, piece) != 0 || buffer == MAP_FAILED) MPI_Abort(MPI_COMM_WORLD, 1);
  for (size_t at = 0; at < bytes; at += piece)
    if (mmap(buffer + at, piece, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED)
      MPI_Abort(MPI_COMM_WORLD, 1);
  return buffer;
}

int main(int argc, char **argv) {
  int rank;
  MPI_Datatype one_mib, five_gib;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_contiguous(MIB, MPI_BYTE, &one_mib);
  MPI_Type_contiguous(5 * 1024, one_mib, &five_gib);
  MPI_Type_commit(&one_mib);
  MPI_Type_commit(&five_gib);
  char *buffer = mirrored_buffer(5 * 1024 * MIB), *last = buffer + 2049 * MIB - 1;
  if (rank == 0) {
    *last = 7;
    MPI_Send(buffer, 2049, one_mib, 1, 0, MPI_COMM_WORLD);
    for (int i = 0; i < 2; i++) MPI_Bcast(buffer, 1, five_gib, 0, MPI_COMM_SELF);
  } else {
    MPI_Recv(buffer, 1, five_gib, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("last byte %d.\n", *last);
  }
  MPI_Type_free(&one_mib);
  MPI_Type_free(&five_gib);
  return MPI_Finalize();
}
