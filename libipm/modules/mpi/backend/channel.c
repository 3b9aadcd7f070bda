#include "modules/mpi/backend/channel.h"

static MPI_Comm private;
static bool is_open;
static struct transfer {
  MPI_Request request;
  bool is_under_way;
} transfers[2]; /* by direction */

static void give_up(struct transfer *transfer) {
  if (transfer->is_under_way) REAL(MPI_Request_free)(&transfer->request);
  transfer->is_under_way = false;
}

static bool start(enum ipm_direction direction, int rank, void *bytes, size_t length) {
  struct transfer *transfer = &transfers[direction];
  give_up(transfer);
  int error = direction == IPM_SENDING
                  ? REAL(MPI_Isend)(bytes, (int)length, MPI_BYTE, rank, 0, private, &transfer->request)
                  : REAL(MPI_Irecv)(bytes, (int)length, MPI_BYTE, rank, 0, private, &transfer->request);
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

static void close_channel(void) {
  give_up(&transfers[IPM_SENDING]);
  REAL(MPI_Comm_free)(&private);
  is_open = false;
}

const struct ipm_channel *open_channel(MPI_Comm comm) {
  static const struct ipm_channel channel = {start, poll_transfer, close_channel};
  REAL(MPI_Comm_set_errhandler)(comm, MPI_ERRORS_RETURN);
  private = comm;
  is_open = true;
  return &channel;
}

bool channel_is_open(void) { return is_open; }
