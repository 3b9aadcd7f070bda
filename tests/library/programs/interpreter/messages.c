/* Steps that call MPI. Those whose word has a capital are for the main thread alone. */
#include "interpreter.h"

enum { COMMS = 4, NOTED_BYTES = 1024, MOST_REQUESTS = 64, ANY = -1, NOBODY = -2 };

static MPI_Comm comms[COMMS];
static MPI_Datatype types[4];
static MPI_Request requests[MOST_REQUESTS];
static int posted;
static char in[MOST_REQUESTS + 1][ROOM];
static char *const out = text;

static int peer_of(const struct step *step) {
  return step->peer == ANY ? MPI_ANY_SOURCE : step->peer == NOBODY ? MPI_PROC_NULL : step->peer;
}

/* counts[0] is the tag. */
static void point_to_point(struct lane *lane, const struct step *step) {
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
  if (IS(Recv) || IS(Mrecv)) note_bytes(lane, room, NOTED_BYTES);
  if (IS(Bsend_init)) {
    MPI_Bsend_init(out, count, type, peer, tag, comm, &request);
    MPI_Start(&request);
    MPI_Request_free(&request);
  }
}

/* Form 1 is nonblocking, form 2 in place, and form 3 both. */
#define EITHER(blocking, nonblocking, ...) \
  if (IS(blocking)) step->form % 2 ? MPI_##nonblocking(__VA_ARGS__, comm, &request) : MPI_##blocking(__VA_ARGS__, comm)

static void collective(struct lane *lane, const struct step *step) {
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
  if (IS(Bcast) || IS(Allgather) || IS(Allgatherv) || IS(Alltoall) || IS(Scatter)) note_bytes(lane, room, NOTED_BYTES);
  memcpy(room, text, NOTED_BYTES); /* some leave it undefined */
}

static void complete(struct lane *lane, const struct step *step) {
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
  while (posted) note_bytes(lane, in[--posted], NOTED_BYTES);
}

static int failure(struct lane *lane, const struct step *step) {
  int count = step->count;
  if (IS(bad_rank)) return MPI_Send(out, count, MPI_INT, 99, 0, lane->alone);
  if (IS(bad_type)) return MPI_Send(out, count, MPI_DATATYPE_NULL, 0, 0, lane->alone);
  if (IS(bad_count)) return MPI_Recv(lane->room, -count, MPI_INT, 0, 0, lane->alone, MPI_STATUS_IGNORE);
  if (IS(bad_tag)) return MPI_Isend(out, count, MPI_INT, 0, -77, lane->alone, &(MPI_Request){MPI_REQUEST_NULL});
  if (IS(bad_root)) return MPI_Bcast(lane->room, count, MPI_INT, 99, lane->alone);
  return MPI_Allreduce(out, lane->room, count, MPI_INT, MPI_OP_NULL, lane->alone);
}

static void fail(struct lane *lane, const struct step *step) {
  int kind;
  MPI_Error_class(failure(lane, step), &kind);
  note(lane, kind);
}

static void pass_round(struct lane *lane, const struct step *step) {
  MPI_Status status;
  note(lane, MPI_Sendrecv(out, step->count, MPI_BYTE, (rank + 1) % ranks, 0, lane->room, ROOM, MPI_BYTE, MPI_ANY_SOURCE,
                          0, lane->ring, &status));
  note(lane, status.MPI_SOURCE);
  note_bytes(lane, lane->room, step->count);
}

void message_step(struct lane *lane, const struct step *step) {
  if (IS(ring)) pass_round(lane, step);
  if (strncmp(step->word, "bad_", 4) == 0) fail(lane, step);
  if (step->word[0] > 'Z' || IS(File)) return;
  if (IS(Comm_split)) {
    MPI_Comm_free(&comms[step->comm]);
    MPI_Comm_split(MPI_COMM_WORLD, step->form, step->peer, &comms[step->comm]);
  }
  if (IS(Type_vector)) {
    MPI_Type_free(&types[3]);
    MPI_Type_vector(step->count, 1, 2, MPI_SHORT, &types[3]);
    MPI_Type_commit(&types[3]);
  }
  if (strncmp(step->word, "Wait", 4) == 0 || strncmp(step->word, "Test", 4) == 0) complete(lane, step);
  point_to_point(lane, step);
  if (!posted) collective(lane, step);
}

void prepare_messages(void) {
  static char buffered[1 << 20];
  MPI_Buffer_attach(buffered, sizeof buffered);
  comms[0] = MPI_COMM_WORLD;
  for (int at = 1; at < COMMS; at++) MPI_Comm_dup(MPI_COMM_WORLD, &comms[at]);
  types[0] = MPI_SIGNED_CHAR, types[1] = MPI_INT, types[2] = MPI_DOUBLE;
  MPI_Type_dup(MPI_SHORT, &types[3]);
}
