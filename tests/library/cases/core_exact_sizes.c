// Odd sizes stay exact in each send mode, and Sendrecv has the size of its send.
// stdout: rank 1 got 119818 bytes.
// expect: call=MPI_Send rank=0 peer=1 count=5 bytes=52383
// expect: call=MPI_Ssend rank=0 peer=1 count=2 bytes=1232
// expect: call=MPI_Bsend rank=0 peer=1 count=1 bytes=666
// expect: call=MPI_Isend rank=0 peer=1 count=1 bytes=65537
// expect: call=MPI_Recv rank=1 peer=0 count=9 bytes=119818
// expect: call=MPI_Sendrecv rank=0 peer=1 count=1 bytes=76
// expect: call=MPI_Sendrecv rank=1 peer=0 count=1 bytes=92
// expect: call=traffic rank=0 peer=1 count=10 bytes=119894
// expect: call=traffic rank=1 count=1 bytes=92
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static char buffer[65537];

static void send_all(void) {
  static char pool[4096];
  MPI_Request request;
  memset(buffer, 1, sizeof buffer);
  MPI_Buffer_attach(pool, sizeof pool);
  for (int i = 0; i < 3; i++) MPI_Send(buffer, 1001, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
  MPI_Send(buffer, 12345, MPI_INT, 1, 0, MPI_COMM_WORLD);
  MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 2; i++) MPI_Ssend(buffer, 77, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  MPI_Bsend(buffer, 333, MPI_SHORT, 1, 0, MPI_COMM_WORLD);
  MPI_Isend(buffer, 65537, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// Returns how many bytes of the buffer the message filled.
static int receive(int count, MPI_Datatype type) {
  MPI_Status status;
  memset(buffer, 0, sizeof buffer);
  MPI_Recv(buffer, count, type, 0, 0, MPI_COMM_WORLD, &status);
  return strnlen(buffer, sizeof buffer);
}

static void receive_all(void) {
  int bytes = 0;
  for (int i = 0; i < 3; i++) bytes += receive(1001, MPI_CHAR);
  bytes += receive(12345, MPI_INT);
  bytes += receive(0, MPI_INT);
  for (int i = 0; i < 2; i++) bytes += receive(77, MPI_DOUBLE);
  bytes += receive(333, MPI_SHORT);
  bytes += receive(65537, MPI_BYTE);
  printf("rank 1 got %d bytes.\n", bytes);
}

int main(int argc, char **argv) {
  int rank, out[23] = {0}, in[23];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) send_all();
  if (rank == 1) receive_all();
  MPI_Sendrecv(out, rank ? 23 : 19, MPI_INT, 1 - rank, 1, in, 23, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
