/* What is known of each communicator and window: above all, the world rank of each of its ranks. */
#pragma once

#include "modules/mpi/backend/abi.h"

#pragma GCC visibility push(hidden)

struct ranks {
  int peers;      /* how many a message can name: an intercommunicator's remote group */
  int same_peers; /* how many of those need no translation: all of the world's, or none */
  int own_rank, size;
  bool is_inter, is_world;
  uint64_t object_word; /* the id of its record in the store, where a site word has it */
  uint64_t identity;    /* the same on all of its ranks */
  uint64_t children;    /* how often its ranks have together made a communicator from it */
  _Atomic int users;
  MPI_Group group;         /* of the peers */
  int *_Atomic neighbours; /* their number, then each one's world rank; made at first use */
  _Atomic int world[];     /* each peer's world rank + UNTRANSLATED_BIAS, or 0 until it is first needed */
};

enum { UNTRANSLATED_BIAS = 1 - IPM_FOREIGN_PEER };

extern struct ipm_handles known_comms, known_wins;
extern struct ranks *world_ranks; /* never NULL, which spares each call a test */
extern int own_world_rank, world_size;
extern MPI_Group world_group;

/* Takes the group of all ranks of the job, and frees it at the end. */
void ranks_start(MPI_Group world);
void ranks_end(void);

/* Only for a handle that MPI has just accepted: asking about a bad one would call the program's error handler. */
struct ranks *learn_comm(MPI_Comm comm);
struct ranks *learn_win(MPI_Win win);

/* MPI reuses a freed handle, so what is known of it must go with it. */
void forget_comm(MPI_Comm comm);
void forget_win(MPI_Win win);

/* For a handle that a call has just given out, but not made. */
void renew_comm(MPI_Comm comm);

/* What all ranks of a new communicator know of its making. With its members, that is its identity. */
struct origin {
  uint64_t hash;
  bool is_counted; /* whether the hash differs from that of each earlier one */
};

/* For a call that all ranks of the parent make, in one order. Those that get MPI_COMM_NULL count it too. */
struct origin child_of(struct ranks *parent);

/* For a call that only the new members make. Threads that do so at once must differ in the parent or the tag. */
struct origin within(MPI_Comm parent, int tag);
struct origin tagged(const char *tag);

/* `like` has the same groups, and may be asked about them. */
void make_comm(const struct ipm_call *call, MPI_Comm comm, MPI_Comm like, struct origin origin);
void name_comm(MPI_Comm comm, const char *name);

/* Its calls count as its communicator's. */
void make_win(MPI_Win win, const struct ranks *parent);

/* A receive from any source may outlive its communicator. */
struct ranks *hold_ranks(struct ranks *ranks);
void release_ranks(struct ranks *ranks);

int translate_rank(struct ranks *ranks, int rank);

/* The destinations of a neighbourhood collective, in the order of its blocks. */
const int *neighbours_of(struct ranks *ranks, MPI_Comm comm, int *count);

#pragma GCC visibility pop

IPM_INLINE struct ranks *ranks_in(struct ipm_handles *table, uintptr_t key) {
  struct ipm_slot *slot = ipm_handles_find(table, key);
  return IPM_LIKELY(slot) ? slot->object : NULL;
}

IPM_INLINE uint32_t record_of(const struct ranks *ranks) { return ipm_object_in(ranks->object_word); }

IPM_INLINE struct ranks *known_comm(MPI_Comm comm) { return ranks_in(&known_comms, KEY(comm)); }
IPM_INLINE struct ranks *known_win(MPI_Win win) { return ranks_in(&known_wins, KEY(win)); }

/* These return NULL rather than call anything. */
IPM_INLINE struct ranks *ranks_first_in(struct ipm_handles *table, uintptr_t key) {
  struct ipm_slot *slot = ipm_handles_find_first(table, key);
  IPM_ASSUME(!slot || slot->object);
  return slot ? slot->object : NULL;
}

IPM_INLINE struct ranks *cached_comm(MPI_Comm comm) {
  if (IPM_LIKELY(comm == MPI_COMM_WORLD)) {
    IPM_ASSUME(world_ranks);
    return world_ranks;
  }
  return ranks_first_in(&known_comms, KEY(comm));
}

IPM_INLINE struct ranks *cached_win(MPI_Win win) { return ranks_first_in(&known_wins, KEY(win)); }

/* Takes any number, since it is also used before MPI has checked the call. */
IPM_INLINE int rank_peer(struct ranks *ranks, int rank) {
  if (IPM_LIKELY((unsigned)rank < (unsigned)ranks->same_peers)) {
    IPM_ASSUME(rank >= 0);
    return rank;
  }
  if (rank == MPI_PROC_NULL) return IPM_NULL_PEER;
  if (IPM_UNLIKELY((unsigned)rank >= (unsigned)ranks->peers)) return IPM_NO_PEER;
  int biased = atomic_load_explicit(&ranks->world[rank], memory_order_relaxed);
  return IPM_LIKELY(biased) ? biased - UNTRANSLATED_BIAS : translate_rank(ranks, rank);
}

/* Polls mostly name no source, and have least time to spare. */
IPM_INLINE int source_peer(struct ranks *ranks, int source) {
  return IPM_LIKELY(source == MPI_ANY_SOURCE) ? IPM_NO_PEER : rank_peer(ranks, source);
}

IPM_INLINE int root_peer(struct ranks *ranks, int root) {
  return root == MPI_ROOT ? own_world_rank : rank_peer(ranks, root);
}

IPM_INLINE bool is_root(const struct ranks *ranks, int root) {
  return ranks->is_inter ? root == MPI_ROOT : root == ranks->own_rank;
}
