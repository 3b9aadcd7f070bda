#include "modules/mpi/backend/channel.h"

#include "modules/mpi/backend/ranks.h"

enum { TAG = 32767 };

static MPI_Comm comm;
static bool is_open, is_borrowed, belongs_to_session;
static struct transfer {
  MPI_Request request;
  bool is_under_way;
} transfers[2]; /* by direction */

static void give_up(enum ipm_direction direction) {
  struct transfer *transfer = &transfers[direction];
  if (transfer->is_under_way && direction == IPM_RECEIVING) REAL(MPI_Cancel)(&transfer->request);
  if (transfer->is_under_way) REAL(MPI_Request_free)(&transfer->request);
  transfer->is_under_way = false;
}

/* A session's communicator may have the ranks in any order. */
static int rank_in_comm(int rank) {
  MPI_Group group;
  int translated = rank;
  if (!is_borrowed || !belongs_to_session || REAL(MPI_Comm_group)(comm, &group) != MPI_SUCCESS) return rank;
  REAL(MPI_Group_translate_ranks)(world_group, 1, &rank, group, &translated);
  REAL(MPI_Group_free)(&group);
  return translated;
}

static bool start(enum ipm_direction direction, int rank, void *bytes, size_t length) {
  struct transfer *transfer = &transfers[direction];
  give_up(direction);
  int peer = rank_in_comm(rank);
  int error = direction == IPM_SENDING
                  ? REAL(MPI_Isend)(bytes, (int)length, MPI_BYTE, peer, TAG, comm, &transfer->request)
                  : REAL(MPI_Irecv)(bytes, (int)length, MPI_BYTE, peer, TAG, comm, &transfer->request);
  return transfer->is_under_way = error == MPI_SUCCESS;
}

static enum ipm_progress poll_transfer(enum ipm_direction direction, size_t *length) {
  struct transfer *transfer = &transfers[direction];
  MPI_Status status;
  int is_done = 0, error = REAL(MPI_Test)(&transfer->request, &is_done, &status);
  if (error == MPI_SUCCESS && !is_done) return IPM_PENDING;
  transfer->is_under_way = false;
  if (error == MPI_SUCCESS && direction == IPM_RECEIVING) *length = status_bytes(&status);
  return error == MPI_SUCCESS ? IPM_DONE : IPM_FAILED;
}

static int create_from(MPI_Group present, MPI_Comm *own) {
#ifdef HAS_SESSIONS
  if (belongs_to_session)
    return REAL(MPI_Comm_create_from_group)(present, "org.ipm.merge", MPI_INFO_NULL, MPI_ERRORS_RETURN, own);
#endif
  return REAL(MPI_Comm_create_group)(comm, present, TAG, own);
}

static int create_without(struct ipm_absent absent, MPI_Comm *own) {
  if (!absent.count) return belongs_to_session ? create_from(world_group, own) : REAL(MPI_Comm_dup)(comm, own);
  MPI_Group present;
  int error = REAL(MPI_Group_excl)(world_group, absent.count, absent.ranks, &present);
  if (error != MPI_SUCCESS) return error;
  error = create_from(present, own);
  REAL(MPI_Group_free)(&present);
  return error;
}

static bool make_private(struct ipm_absent absent) {
  MPI_Comm own;
  if (create_without(absent, &own) != MPI_SUCCESS) return false;
  REAL(MPI_Comm_set_errhandler)(own, MPI_ERRORS_RETURN);
  comm = own;
  is_borrowed = false;
  return true;
}

static void close_channel(void) {
  give_up(IPM_SENDING);
  give_up(IPM_RECEIVING);
  REAL(MPI_Comm_free)(&comm);
  is_open = false;
}

const struct ipm_channel *open_channel(MPI_Comm of_all_ranks, bool is_of_session) {
  static const struct ipm_channel channel = {start, poll_transfer, make_private, close_channel};
  comm = of_all_ranks;
  belongs_to_session = is_of_session;
  is_open = is_borrowed = true;
  return &channel;
}

bool channel_is_open(void) { return is_open; }
