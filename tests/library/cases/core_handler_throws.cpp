// A call that an error handler's exception leaves is a failed call, and takes no other request with it.
// stdout: caught 3
// expect: call=MPI_Send rank=0 count=1 bytes=0
// expect: call=MPI_Sendrecv rank=0 count=1 bytes=0
// expect: call=MPI_Waitany rank=0 peer=-1 count=1
// expect: call=MPI_Irecv rank=0 count=2 bytes=12
// expect: call=MPI_Irecv rank=0 pending=1 count=0
// expect: call=traffic rank=0 count=0
// expect: call=MPI_Barrier count=2
#define OMPI_SKIP_MPICXX
#include <mpi.h>

#include <cstdio>
#include <stdexcept>

static int caught;

static void throw_error(MPI_Comm *, int *, ...) { throw std::runtime_error("MPI failed"); }

template <typename Call>
static void attempt(Call call) {
  try {
    call();
  } catch (const std::runtime_error &) {
    caught++;
  }
}

int main(int argc, char **argv) {
  int rank, index, data[2][4] = {};
  MPI_Errhandler handler;
  MPI_Request requests[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_create_errhandler(throw_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  if (rank == 0) {
    attempt([&] { MPI_Send(data, 1, MPI_INT, 99, 0, MPI_COMM_WORLD); });
    attempt(
        [&] { MPI_Sendrecv(data, -1, MPI_INT, 1, 0, data[1], 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); });
    MPI_Irecv(data[0], 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(data[1], 4, MPI_INT, 1, 1, MPI_COMM_WORLD, &requests[1]);
    attempt([&] { MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE); });
    std::printf("caught %d\n", caught);
  } else {
    MPI_Send(data, 4, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(data, 3, MPI_INT, 0, 1, MPI_COMM_WORLD);
  return MPI_Finalize();
}
