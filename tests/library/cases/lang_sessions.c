// A program that starts MPI through a session, and never calls MPI_Init, runs unharmed and has its calls counted.
// only: mpich
// stdout: rank 0: sum 3, heard 2.
// stdout: rank 1: sum 3, heard 1.
// expect: call=MPI_Allreduce count=10 bytes=120
// expect: call=MPI_Sendrecv count=2 bytes=24
// expect: call=MPI_Comm_create_from_group count=2
// expect: call=MPI_Init count=0
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank;
  MPI_Session session;
  MPI_Group everyone;
  MPI_Comm comm;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &everyone);
  MPI_Comm_create_from_group(everyone, "example.solver", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Group_free(&everyone);
  MPI_Comm_rank(comm, &rank);

  int mine[3] = {rank + 1}, sum[3], heard[3];
  for (int i = 0; i < 5; i++) MPI_Allreduce(mine, sum, 3, MPI_INT, MPI_SUM, comm);
  MPI_Sendrecv(mine, 3, MPI_INT, 1 - rank, 0, heard, 3, MPI_INT, 1 - rank, 0, comm, MPI_STATUS_IGNORE);
  printf("rank %d: sum %d, heard %d.\n", rank, sum[0], heard[0]);

  MPI_Comm_free(&comm);
  return MPI_Session_finalize(&session);
}
