#include "modules/mpi/backend/ranks.h"

#include <stdlib.h>

#include "modules/mpi/backend/members.h"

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

static void release_handle(struct ranks *ranks) {
  ipm_communicator_release(record_of(ranks));
  release_ranks(ranks);
}

static void release_slot(struct ipm_slot *slot) { release_handle(slot->object); }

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

/* `draft` has all but the peers' number; its group and its hold on the record pass to the result. */
static struct ranks *remember(struct ipm_handles *table, uintptr_t key, struct ranks *draft, uint32_t record) {
  REAL(MPI_Group_size)(draft->group, &draft->peers);
  draft->size += draft->peers;
  struct ranks *ranks = calloc(1, sizeof *ranks + (draft->is_world ? 0 : draft->peers) * sizeof *ranks->world);
  struct ipm_slot *slot = ranks ? ipm_handles_hold(table, key, true) : NULL;
  if (!slot || draft->is_world) REAL(MPI_Group_free)(&draft->group);
  if (!slot) {
    free(ranks);
    ipm_communicator_release(record);
    ipm_note_loss(IPM_LOST_CALLS);
    return &unknown;
  }
  *ranks = *draft;
  ranks->users = 1;
  ranks->same_peers = ranks->is_world ? ranks->peers : 0;
  ranks->object_word = ipm_site_word(0, record);
  slot->object = ranks;
  ipm_slot_name(slot, key);
  return ranks;
}

static bool ask_about(MPI_Comm comm, struct ranks *draft, struct ipm_members *members) {
  int is_inter = 0;
  MPI_Group local;
  if (!has_world || REAL(MPI_Comm_group)(comm, &local) != MPI_SUCCESS) return false;
  REAL(MPI_Comm_test_inter)(comm, &is_inter);
  REAL(MPI_Comm_rank)(comm, &draft->own_rank);
  draft->is_inter = is_inter;
  draft->group = local;
  if (!is_inter) {
    *members = members_of(local, world_group);
    return true;
  }
  REAL(MPI_Comm_size)(comm, &draft->size);
  bool has_remote = REAL(MPI_Comm_remote_group)(comm, &draft->group) == MPI_SUCCESS;
  if (has_remote) *members = members_of_both(local, draft->group, world_group);
  REAL(MPI_Group_free)(&local);
  return has_remote;
}

/* Of those whose making was not seen, all but the predefined ones are known by their members alone. */
static uint32_t record_by_name(struct ranks *draft, const struct ipm_members *members, const char *name) {
  draft->identity = ipm_hash_bytes(members->family, name, strlen(name));
  return ipm_communicator_found(members, draft->identity, name);
}

struct ranks *learn_comm(MPI_Comm comm) {
  IPM_KEEP_ERRNO();
  struct ranks draft = {.is_world = comm == MPI_COMM_WORLD};
  struct ipm_members members;
  if (!ask_about(comm, &draft, &members)) return &unknown;
  const char *name = draft.is_world ? "MPI_COMM_WORLD" : comm == MPI_COMM_SELF ? "MPI_COMM_SELF" : "";
  return remember(&known_comms, KEY(comm), &draft, record_by_name(&draft, &members, name));
}

struct ranks *learn_win(MPI_Win win) {
  IPM_KEEP_ERRNO();
  struct ranks draft = {0};
  if (!has_world || REAL(MPI_Win_get_group)(win, &draft.group) != MPI_SUCCESS) return &unknown;
  struct ipm_members members = members_of(draft.group, world_group);
  return remember(&known_wins, KEY(win), &draft, record_by_name(&draft, &members, ""));
}

/* Two threads may have learnt the same handle at once. */
static void forget(struct ipm_handles *table, uintptr_t key) {
  for (struct ipm_slot *slot; (slot = ipm_handles_find(table, key));) {
    struct ranks *ranks = slot->object;
    ipm_slot_name(slot, IPM_SLOT_FREE);
    release_handle(ranks);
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

static struct ranks *known_or_learnt(MPI_Comm comm) {
  struct ranks *ranks = known_comm(comm);
  return ranks ? ranks : learn_comm(comm);
}

/* MPI forbids two collectives at once on one communicator, so no other thread is counting. */
struct origin child_of(struct ranks *parent) {
  if (parent == &unknown) return tagged("");
  return (struct origin){ipm_hash_word(parent->identity, ++parent->children), true};
}

struct origin within(MPI_Comm parent, int tag) {
  return (struct origin){ipm_hash_bytes(known_or_learnt(parent)->identity, &tag, sizeof tag), false};
}

struct origin tagged(const char *tag) {
  return (struct origin){ipm_hash_bytes(0, tag, tag ? strlen(tag) : 0), false};
}

void make_comm(const struct ipm_call *call, MPI_Comm comm, MPI_Comm like, struct origin origin) {
  if (comm == MPI_COMM_NULL) return;
  IPM_KEEP_ERRNO();
  forget_comm(comm);
  struct ranks draft = {0};
  struct ipm_members members;
  if (!ask_about(like, &draft, &members)) return;
  uint64_t lineage = ipm_hash_bytes(origin.hash, &members.family, sizeof members.family);
  draft.identity = origin.is_counted ? lineage : ipm_hash_word(lineage, ipm_communicator_count(lineage));
  remember(&known_comms, KEY(comm), &draft,
           ipm_communicator_made(&members, draft.identity, ipm_site_in(call->site_word)));
}

void name_comm(MPI_Comm comm, const char *name) {
  if (comm != MPI_COMM_NULL && name) ipm_communicator_name(record_of(known_or_learnt(comm)), name);
}

void make_win(MPI_Win win, const struct ranks *parent) {
  IPM_KEEP_ERRNO();
  forget_win(win);
  struct ranks draft = {0};
  if (!has_world || REAL(MPI_Win_get_group)(win, &draft.group) != MPI_SUCCESS) return;
  ipm_communicator_hold(record_of(parent));
  remember(&known_wins, KEY(win), &draft, record_of(parent));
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
