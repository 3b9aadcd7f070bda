/* merge HOSTS FAULTY_RANK FAULT: a job with one forked rank for each letter of HOSTS, whose channel is shared memory.
 * As in MPI, a large message is sent only once it is received. Each rank makes 700 rows, so its XML takes two chunks.
 *
 * A rank's starts and completions of transfers are numbered from 1; the one numbered FAULT fails. Prints whether it was
 * reached. */
#include "collect/merge.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profile/xml.h"
#include "rank.h"
#include "store/call_table.h"

enum { MOST_RANKS = 48, QUEUED = 8, LARGEST_EAGER = 1024, ROWS = 700 };

static struct shared {
  atomic_bool fault_was_reached;
  struct queue {
    atomic_size_t sent, received;
    size_t lengths[QUEUED];
    char messages[QUEUED][IPM_XML_CHUNK_BYTES];
  } upwards[MOST_RANKS], downwards[MOST_RANKS]; /* by the child's rank */
} * shared;

static int own_rank, operations, fault;
static struct transfer {
  struct queue *queue;
  void *bytes;
  size_t length;
} transfers[2];

static bool fails(void) {
  if (++operations == fault) shared->fault_was_reached = true;
  return operations == fault;
}

static struct queue *queue_between(int from, int to) {
  return from > to ? &shared->upwards[from] : &shared->downwards[to];
}

static bool start(enum ipm_direction direction, int rank, void *bytes, size_t length) {
  if (fails()) return false;
  struct queue *queue = direction == IPM_SENDING ? queue_between(own_rank, rank) : queue_between(rank, own_rank);
  transfers[direction] = (struct transfer){queue, bytes, length};
  if (direction == IPM_RECEIVING) return true;
  /* A parent that has stopped listening takes nothing more. */
  if (queue->sent - queue->received == QUEUED) return true;
  memcpy(queue->messages[queue->sent % QUEUED], bytes, length);
  queue->lengths[queue->sent % QUEUED] = length;
  queue->sent++;
  return true;
}

static enum ipm_progress poll_transfer(enum ipm_direction direction, size_t *length) {
  const struct transfer *transfer = &transfers[direction];
  struct queue *queue = transfer->queue;
  if (direction == IPM_SENDING)
    return transfer->length <= LARGEST_EAGER || queue->received == queue->sent ? IPM_DONE : IPM_PENDING;
  if (queue->received == queue->sent) return IPM_PENDING;
  *length = queue->lengths[queue->received % QUEUED];
  CHECK(*length <= transfer->length);
  bool is_lost = fails();
  if (!is_lost) memcpy(transfer->bytes, queue->messages[queue->received % QUEUED], *length);
  queue->received++;
  return is_lost ? IPM_FAILED : IPM_DONE;
}

static void close_channel(void) {}

static void be_rank(int rank, const char *hosts) {
  static const struct ipm_channel channel = {start, poll_transfer, close_channel};
  own_rank = rank;
  CHECK(ipm_life_prepare() == IPM_READY);
  ipm_life_describe(rank, (int)strlen(hosts), "none");
  ipm_copy_text(ipm_this_rank->host, 2, hosts + rank);
  ipm_merge_join(&channel, false);
  ipm_life_start(0);
  for (uint64_t bytes = 1; bytes <= ROWS; bytes++)
    ipm_table_add(&ipm_this_thread->table, 0, ipm_call_word(IPM_CALL_MPI_Send, 0, rank), bytes, 1000);
  ipm_life_stop();
  ipm_merge_and_write();
  CHECK(ipm_state() == IPM_FINISHED);
}

int main(int argc, char **argv) {
  CHECK(argc == 4 && strlen(argv[1]) <= MOST_RANKS);
  shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (int rank = 0; argv[1][rank]; rank++) {
    if (fork()) continue;
    fault = rank == strtol(argv[2], NULL, 10) ? (int)strtol(argv[3], NULL, 10) : 0;
    alarm(100);
    be_rank(rank, argv[1]);
    _exit(0);
  }
  for (int status; wait(&status) > 0;) CHECK(status == 0);
  puts(shared->fault_was_reached ? "reached" : "not reached");
}
