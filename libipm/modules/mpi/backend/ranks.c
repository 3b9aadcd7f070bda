#include "modules/mpi/backend/ranks.h"

#include <stdlib.h>

/* Listing the members translates them all, and Open MPI searches the whole world for each. */
enum { MOST_MEMBERS_LISTED = 1024, MOST_TRANSLATION_STEPS = 1 << 22 };

struct ipm_handles known_comms, known_wins;
int own_world_rank, world_size = 1;
MPI_Group world_group;
static bool has_world;

/* Stands in where memory ran out, and for a world that is not open: no rank of it has a peer. */
static struct ranks unknown = {.is_world = true};
struct ranks *world_ranks = &unknown;

void ranks_start(MPI_Group world) {
  world_group = world;
  has_world = true;
  REAL(MPI_Group_rank)(world, &own_world_rank);
  REAL(MPI_Group_size)(world, &world_size);
}

struct ranks *hold_ranks(struct ranks *ranks) {
  if (!ranks->is_world) ranks->users++;
  return ranks;
}

/* The world's is never freed, which spares the common case its atomic operations. */
void release_ranks(struct ranks *ranks) {
  if (ranks->is_world || --ranks->users) return;
  IPM_KEEP_ERRNO();
  if (has_world) REAL(MPI_Group_free)(&ranks->group);
  free(ranks->neighbours);
  free(ranks);
}

static void release_slot(struct ipm_slot *slot) { release_ranks(slot->object); }

void ranks_end(void) {
  if (!has_world) return;
  ipm_handles_drain(&known_comms, release_slot);
  ipm_handles_drain(&known_wins, release_slot);
  REAL(MPI_Group_free)(&world_group);
  has_world = false;
  world_ranks = &unknown;
}

int translate_rank(struct ranks *ranks, int rank) {
  IPM_KEEP_ERRNO();
  int world = MPI_UNDEFINED;
  REAL(MPI_Group_translate_ranks)(ranks->group, 1, &rank, world_group, &world);
  if (world == MPI_UNDEFINED) world = IPM_FOREIGN_PEER;
  atomic_store_explicit(&ranks->world[rank], world + UNTRANSLATED_BIAS, memory_order_relaxed);
  return world;
}

/* Returns how many runs the members make: 0 if they are too many, or too irregular. */
static uint32_t list_members(struct ranks *ranks, struct ipm_run runs[IPM_MAX_RUNS]) {
  int members[MOST_MEMBERS_LISTED], count = ranks->size;
  runs[0] = (struct ipm_run){0, world_size - 1, 1};
  if (ranks->is_inter) return 0;
  if (count == world_size) return 1;
  if (count > MOST_MEMBERS_LISTED || (int64_t)count * world_size > MOST_TRANSLATION_STEPS) return 0;
  for (int rank = 0; rank < count; rank++) members[rank] = rank_peer(ranks, rank);
  qsort(members, count, sizeof *members, ipm_ascending_ints);
  uint32_t used = 0;
  for (int at = 0; at < count; at++) {
    if (used == IPM_MAX_RUNS || members[at] < 0) return 0;
    struct ipm_run run = {.first = members[at], .step = at + 1 < count ? members[at + 1] - members[at] : 1};
    while (at + 1 < count && members[at + 1] - members[at] == run.step) at++;
    run.last = members[at];
    runs[used++] = run;
  }
  return used;
}

/* `draft` has all but the peers' number; its group passes to the result. */
static struct ranks *remember(struct ipm_handles *table, uintptr_t key, struct ranks *draft) {
  REAL(MPI_Group_size)(draft->group, &draft->peers);
  draft->size += draft->peers;
  struct ranks *ranks = calloc(1, sizeof *ranks + (draft->is_world ? 0 : draft->peers) * sizeof *ranks->world);
  struct ipm_slot *slot = ranks ? ipm_handles_hold(table, key, true) : NULL;
  if (!slot || draft->is_world) REAL(MPI_Group_free)(&draft->group);
  if (!slot) {
    free(ranks);
    ipm_note_loss(IPM_LOST_CALLS);
    return &unknown;
  }
  *ranks = *draft;
  ranks->users = 1;
  struct ipm_run runs[IPM_MAX_RUNS];
  ranks->communicator = ipm_communicator_with(ranks->size, runs, list_members(ranks, runs));
  slot->object = ranks;
  ipm_slot_name(slot, key);
  return ranks;
}

struct ranks *learn_comm(MPI_Comm comm) {
  if (!has_world) return &unknown;
  IPM_KEEP_ERRNO();
  int is_inter = 0;
  REAL(MPI_Comm_test_inter)(comm, &is_inter);
  struct ranks draft = {.is_inter = is_inter, .is_world = comm == MPI_COMM_WORLD};
  REAL(MPI_Comm_rank)(comm, &draft.own_rank);
  if (is_inter) REAL(MPI_Comm_size)(comm, &draft.size);
  int error = (is_inter ? REAL(MPI_Comm_remote_group) : REAL(MPI_Comm_group))(comm, &draft.group);
  return error == MPI_SUCCESS ? remember(&known_comms, KEY(comm), &draft) : &unknown;
}

struct ranks *learn_win(MPI_Win win) {
  IPM_KEEP_ERRNO();
  struct ranks draft = {0};
  if (!has_world || REAL(MPI_Win_get_group)(win, &draft.group) != MPI_SUCCESS) return &unknown;
  return remember(&known_wins, KEY(win), &draft);
}

/* Two threads may have learnt the same handle at once. */
static void forget(struct ipm_handles *table, uintptr_t key) {
  for (struct ipm_slot *slot; (slot = ipm_handles_find(table, key));) {
    struct ranks *ranks = slot->object;
    ipm_slot_name(slot, IPM_SLOT_FREE);
    release_ranks(ranks);
  }
}

void forget_comm(MPI_Comm comm) { forget(&known_comms, KEY(comm)); }
void forget_win(MPI_Win win) { forget(&known_wins, KEY(win)); }

void renew_comm(MPI_Comm comm) {
  if (comm == MPI_COMM_NULL) return;
  forget_comm(comm);
  struct ranks *ranks = learn_comm(comm);
  if (comm == MPI_COMM_WORLD) world_ranks = ranks;
}

void renew_win(MPI_Win win) {
  forget_win(win);
  learn_win(win);
}

static int count_neighbours(MPI_Comm comm, int topology, int own_rank, int *sources) {
  int count = 0, is_weighted;
  if (topology == MPI_CART) REAL(MPI_Cartdim_get)(comm, &count);
  if (topology == MPI_GRAPH) REAL(MPI_Graph_neighbors_count)(comm, own_rank, &count);
  if (topology == MPI_DIST_GRAPH) REAL(MPI_Dist_graph_neighbors_count)(comm, sources, &count, &is_weighted);
  return topology == MPI_CART ? 2 * count : count;
}

static int *list_neighbours(struct ranks *ranks, MPI_Comm comm) {
  IPM_KEEP_ERRNO();
  int topology = MPI_UNDEFINED, sources = 0;
  REAL(MPI_Topo_test)(comm, &topology);
  int count = count_neighbours(comm, topology, ranks->own_rank, &sources);
  int *list = calloc(2 + 2 * ((size_t)count + sources), sizeof *list); /* with room for what else MPI returns */
  if (!list) return NULL;
  int *each = list + 1, *weights = each + count, *others = weights + count;
  for (int at = 0; topology == MPI_CART && at < count; at += 2)
    REAL(MPI_Cart_shift)(comm, at / 2, 1, each + at, each + at + 1);
  if (topology == MPI_GRAPH) REAL(MPI_Graph_neighbors)(comm, ranks->own_rank, count, each);
  if (topology == MPI_DIST_GRAPH)
    REAL(MPI_Dist_graph_neighbors)(comm, sources, others, others + sources, count, each, weights);
  for (int at = 0; at < count; at++) each[at] = rank_peer(ranks, each[at]);
  list[0] = count;
  return list;
}

const int *neighbours_of(struct ranks *ranks, MPI_Comm comm, int *count) {
  /* MPI forbids two collectives at once on one communicator, so no other thread is here. */
  if (!ranks->neighbours && ranks != &unknown) ranks->neighbours = list_neighbours(ranks, comm);
  const int *list = ranks->neighbours;
  *count = list ? list[0] : 0;
  return list ? list + 1 : NULL;
}
