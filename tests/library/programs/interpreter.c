/* Makes the calls that script.RANK lists, one a line: WORD FORM COMM PEER COUNT TYPE COUNTS... */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RANKS = 3, COMMS = 4, ROOM = 1 << 14, MOST_REQUESTS = 64, MOST_STEPS = 1 << 14, ANY = -1, NOBODY = -2 };

struct step {
  char word[32];
  int form, comm, peer, count, type, counts[MOST_RANKS];
};

static MPI_Comm comms[COMMS];
static MPI_Datatype types[4];
static MPI_Request requests[MOST_REQUESTS];
static int posted;
static char out[ROOM], in[MOST_REQUESTS + 1][ROOM];

#define IS(name) (strcmp(step->word, #name) == 0)

static int peer_of(const struct step *step) {
  return step->peer == ANY ? MPI_ANY_SOURCE : step->peer == NOBODY ? MPI_PROC_NULL : step->peer;
}

/* counts[0] is the tag. */
static void point_to_point(const struct step *step) {
  int peer = peer_of(step), count = step->count, tag = step->counts[0];
  MPI_Comm comm = comms[step->comm];
  MPI_Datatype type = types[step->type];
  MPI_Message message;
  MPI_Request request;
  char *room = in[posted];
  if (IS(Bsend)) MPI_Bsend(out, count, type, peer, tag, comm);
  if (IS(Isend)) MPI_Isend(out, count, type, peer, tag, comm, &requests[posted++]);
  if (IS(Ibsend)) MPI_Ibsend(out, count, type, peer, tag, comm, &requests[posted++]);
  if (IS(Issend)) MPI_Issend(out, count, type, peer, tag, comm, &requests[posted++]);
  if (IS(Recv)) MPI_Recv(room, count, type, peer, tag, comm, MPI_STATUS_IGNORE);
  if (IS(Irecv)) MPI_Irecv(room, count, type, peer, tag, comm, &requests[posted++]);
  if (IS(Mrecv) || IS(Imrecv)) MPI_Mprobe(peer, tag, comm, &message, MPI_STATUS_IGNORE);
  if (IS(Mrecv)) MPI_Mrecv(room, count, type, &message, MPI_STATUS_IGNORE);
  if (IS(Imrecv)) MPI_Imrecv(room, count, type, &message, &requests[posted++]);
  if (IS(Bsend_init)) {
    MPI_Bsend_init(out, count, type, peer, tag, comm, &request);
    MPI_Start(&request);
    MPI_Request_free(&request);
  }
}

/* Form 1 is nonblocking, form 2 in place, and form 3 both. */
#define EITHER(blocking, nonblocking, ...) \
  if (IS(blocking)) step->form % 2 ? MPI_##nonblocking(__VA_ARGS__, comm, &request) : MPI_##blocking(__VA_ARGS__, comm)

static void collective(const struct step *step) {
  static const int places[] = {0, 64, 128}, byte_places[] = {0, 4096, 8192};
  int root = step->peer, count = step->count, in_place = step->form / 2;
  const int *counts = step->counts;
  MPI_Comm comm = comms[step->comm];
  MPI_Datatype type = types[step->type], each[] = {type, type, type};
  MPI_Request request = MPI_REQUEST_NULL;
  void *room = in[posted], *source = in_place ? MPI_IN_PLACE : out, *target = in_place ? MPI_IN_PLACE : room;
  int own_count = in_place ? 12345 : count;
  MPI_Datatype own_type = in_place ? MPI_DATATYPE_NULL : type;
  if (IS(Barrier)) step->form % 2 ? MPI_Ibarrier(comm, &request) : MPI_Barrier(comm);
  EITHER(Bcast, Ibcast, room, count, type, root);
  EITHER(Reduce, Ireduce, source, room, count, type, MPI_SUM, root);
  EITHER(Allreduce, Iallreduce, source, room, count, type, MPI_SUM);
  EITHER(Scan, Iscan, source, room, count, type, MPI_SUM);
  EITHER(Exscan, Iexscan, source, room, count, type, MPI_SUM);
  EITHER(Reduce_scatter, Ireduce_scatter, source, room, counts, type, MPI_SUM);
  EITHER(Reduce_scatter_block, Ireduce_scatter_block, source, room, count, type, MPI_SUM);
  EITHER(Gather, Igather, source, own_count, own_type, room, count, type, root);
  EITHER(Gatherv, Igatherv, source, own_count, own_type, room, counts, places, type, root);
  EITHER(Scatter, Iscatter, out, count, type, target, own_count, own_type, root);
  EITHER(Scatterv, Iscatterv, out, counts, places, type, target, own_count, own_type, root);
  EITHER(Allgather, Iallgather, source, own_count, own_type, room, count, type);
  EITHER(Allgatherv, Iallgatherv, source, own_count, own_type, room, counts, places, type);
  EITHER(Alltoall, Ialltoall, source, own_count, own_type, room, count, type);
  EITHER(Alltoallv, Ialltoallv, source, in_place ? NULL : counts, places, own_type, room, counts, places, type);
  EITHER(Alltoallw, Ialltoallw, source, in_place ? NULL : counts, byte_places, each, room, counts, byte_places, each);
  if (request != MPI_REQUEST_NULL) MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void complete(const struct step *step) {
  MPI_Status few[MOST_REQUESTS], *statuses = step->form ? few : MPI_STATUSES_IGNORE;
  int index, flag, count, indices[MOST_REQUESTS];
  for (int at = 0; at < posted; at++)
    while (requests[at] != MPI_REQUEST_NULL) {
      if (IS(Wait)) MPI_Wait(&requests[at], statuses);
      if (IS(Test)) MPI_Test(&requests[at], &flag, statuses);
      if (IS(Waitany)) MPI_Waitany(posted, requests, &index, statuses);
      if (IS(Testany)) MPI_Testany(posted, requests, &index, &flag, statuses);
      if (IS(Waitall)) MPI_Waitall(posted, requests, statuses);
      if (IS(Testall)) MPI_Testall(posted, requests, &flag, statuses);
      if (IS(Waitsome)) MPI_Waitsome(posted, requests, &count, indices, statuses);
      if (IS(Testsome)) MPI_Testsome(posted, requests, &count, indices, statuses);
    }
  posted = 0;
}

static void write_file(const struct step *step) {
  int fd = open((char[]){'f', (char)('0' + step->form), '\0'}, O_WRONLY | O_CREAT, 0600);
  if (write(fd, out, step->count) != step->count) abort();
  close(fd);
}

static void obey(const struct step *step) {
  if (IS(enter) || IS(leave)) MPI_Pcontrol(IS(enter) ? 1 : -1, (char[]){'r', (char)('0' + step->form), '\0'});
  if (IS(pause) || IS(resume)) MPI_Pcontrol(IS(resume));
  if (IS(write)) write_file(step);
  if (IS(Comm_split)) {
    MPI_Comm_free(&comms[step->comm]);
    MPI_Comm_split(MPI_COMM_WORLD, step->form, step->peer, &comms[step->comm]);
  }
  if (IS(Type_vector)) {
    MPI_Type_free(&types[3]);
    MPI_Type_vector(step->count, 1, 2, MPI_SHORT, &types[3]);
    MPI_Type_commit(&types[3]);
  }
  if (strncmp(step->word, "Wait", 4) == 0 || strncmp(step->word, "Test", 4) == 0) complete(step);
  point_to_point(step);
  collective(step);
}

static int read_step(FILE *script, struct step *step) {
  return fscanf(script, "%31s %d %d %d %d %d %d %d %d", step->word, &step->form, &step->comm, &step->peer, &step->count,
                &step->type, &step->counts[0], &step->counts[1], &step->counts[2]) == 9;
}

int main(int argc, char **argv) {
  static struct step steps[MOST_STEPS];
  static char buffered[1 << 20];
  char name[32];
  int rank, count = 0;
  MPI_Init(&argc, &argv);
  MPI_Pcontrol(0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  snprintf(name, sizeof name, "script.%d", rank);
  FILE *script = fopen(name, "r");
  while (count < MOST_STEPS && read_step(script, &steps[count])) count++;
  fclose(script);
  MPI_Buffer_attach(buffered, sizeof buffered);
  comms[0] = MPI_COMM_WORLD;
  for (int at = 1; at < COMMS; at++) MPI_Comm_dup(MPI_COMM_WORLD, &comms[at]);
  types[0] = MPI_SIGNED_CHAR, types[1] = MPI_INT, types[2] = MPI_DOUBLE;
  MPI_Type_dup(MPI_SHORT, &types[3]);
  MPI_Pcontrol(1);
  for (int at = 0; at < count; at++) obey(&steps[at]);
  return MPI_Finalize();
}
