// The spool is there before anything records, so a thread that writes while the ranks meet loses no call.
// only: mpich
// flags: -pthread
// env: IPM_SPOOL=spool
// stdout: rank 0 kept its spool
// stdout: rank 1 kept its spool
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static atomic_int has_met;
static atomic_long characters;

static void *write_until_met(void *unused) {
  FILE *file = tmpfile();
  for (; !has_met; characters++) fputc('x', file);
  fclose(file);
  return unused;
}

// The device and inode of the mapped spool, or an empty text.
static void find_spool(char file[64]) {
  char line[8192], device[16], inode[32];
  FILE *maps = fopen("/proc/self/maps", "r");
  for (file[0] = '\0'; fgets(line, sizeof line, maps);)
    if (strstr(line, ".spool") && sscanf(line, "%*s %*s %*s %15s %31s", device, inode) == 2)
      snprintf(file, 64, "%s %s", device, inode);
  fclose(maps);
}

int main(void) {
  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  pthread_t writer;
  char before[64], after[64];
  int rank;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  find_spool(before);
  pthread_create(&writer, NULL, write_until_met, NULL);
  while (!characters) continue;
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  has_met = 1;
  pthread_join(writer, NULL);
  find_spool(after);
  MPI_Comm_rank(comm, &rank);
  if (before[0] && strcmp(before, after) == 0) printf("rank %d kept its spool\n", rank);
  printf("expect: call=fputc rank=%d count=%ld\n", rank, characters);
  MPI_Comm_free(&comm);
  MPI_Group_free(&group);
  return MPI_Session_finalize(&session);
}
