/* merge HOSTS FAULTY_RANK FAULT: a job with one forked rank for each letter of HOSTS, whose channel is shared memory.
 * A '-' is a rank without the library, and a '!' one that begins to end but never comes to the merge.
 * As in MPI, a large message is sent only once it is received. Each rank makes 700 rows, so its XML takes two chunks.
 *
 * A rank's starts and completions of transfers are numbered from 1; the one numbered FAULT fails. Prints whether it was
 * reached. */
#include "collect/collect.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/meeting.h"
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
  } queues[2][MOST_RANKS][MOST_RANKS]; /* by whether the channel is private, and by sender and receiver */
} * shared;

static const char *hosts;
static int own_rank, operations, fault, questions;
static bool is_private;
static struct transfer {
  struct queue *queue;
  void *bytes;
  size_t length;
} transfers[2];

static bool fails(void) {
  if (!is_private) return false;
  if (++operations == fault) shared->fault_was_reached = true;
  return operations == fault;
}

static struct queue *queue_between(int from, int to) {
  CHECK(is_private || (hosts[from] != '-' && hosts[to] != '-'));
  return &shared->queues[is_private][from][to];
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

static bool is_present(int rank) {
  questions++;
  return hosts[rank] != '-';
}

/* Every rank must know just who is absent, and have taken all messages that the program could otherwise meet. */
static bool make_private(struct ipm_absent absent) {
  int found = 0, world_rank = own_rank;
  for (int rank = 0; hosts[rank]; rank++) {
    const struct queue *queue = &shared->queues[false][rank][world_rank];
    CHECK(queue->sent == queue->received);
    if (hosts[rank] != '-') continue;
    CHECK(found < absent.count && absent.ranks[found++] == rank);
    own_rank -= rank < world_rank;
  }
  CHECK(found == absent.count && questions <= 3 + 3 * absent.count);
  return is_private = true;
}

static void be_rank(int rank) {
  static const struct ipm_channel channel = {start, poll_transfer, make_private, close_channel};
  own_rank = rank;
  CHECK(ipm_life_prepare() == IPM_READY);
  ipm_life_describe(rank, (int)strlen(hosts), "none");
  ipm_copy_text(ipm_this_rank->host, 2, hosts + rank);
  ipm_collect_join(&channel, is_present, false);
  ipm_life_start(0);
  for (uint64_t bytes = 1; bytes <= ROWS; bytes++)
    ipm_table_add(&ipm_this_thread()->table, 0, ipm_call_word(IPM_CALL_MPI_Send, 0, rank), bytes, 1000);
  ipm_collect_announce();
  ipm_life_stop();
  (hosts[rank] == '!' ? ipm_collect_end_late : ipm_collect_end)();
  CHECK(ipm_state() == IPM_FINISHED);
}

int main(int argc, char **argv) {
  CHECK(argc == 4 && strlen(argv[1]) <= MOST_RANKS);
  shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  hosts = argv[1];
  ipm_meeting_patience_ns = strchr(hosts, '!') ? 100000000 : 1000000000000;
  for (int rank = 0; hosts[rank]; rank++) {
    if (hosts[rank] == '-' || fork()) continue;
    fault = rank == strtol(argv[2], NULL, 10) ? (int)strtol(argv[3], NULL, 10) : 0;
    alarm(100);
    be_rank(rank);
    _exit(0);
  }
  for (int status; wait(&status) > 0;) CHECK(status == 0);
  puts(shared->fault_was_reached ? "reached" : "not reached");
}
