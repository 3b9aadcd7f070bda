/* Large messages come after work that has emptied the caches, so recording one misses twice: on its slot, then on its
 * row. Where the size can be guessed, both are fetched while MPI works. A wrong guess changes no result. */
#pragma once

#include "modules/mpi/backend/sizes.h"

enum { ELEMENTS_WORTH_A_PREFETCH = 256 };

/* Asks MPI nothing, since the type may be one that it has yet to accept. */
IPM_INLINE const uint32_t *likely_slot(const struct ipm_call *call, uint64_t direction, MPI_Count count,
                                       MPI_Datatype type) {
  const struct ipm_slot *known = size_in_handle(type) ? NULL : ipm_handles_find_first(&known_types, KEY(type));
  uint64_t bytes = count * (known ? known->number : size_in_handle(type));
  return ipm_table_first_slot(&call->thread->table, call->site_word, call->call_word | direction, bytes);
}

IPM_INLINE void prefetch_slot(const struct ipm_call *call, uint64_t direction, MPI_Count count, MPI_Datatype type) {
  if (IPM_UNLIKELY(count >= ELEMENTS_WORTH_A_PREFETCH)) __builtin_prefetch(likely_slot(call, direction, count, type));
}

/* For the Wait to come. Only in IPM_IN_PROFILER: at other times a signal handler's call could free the index. */
IPM_INLINE void prefetch_receive_row(const struct ipm_call *call, MPI_Count count, MPI_Datatype type) {
  if (IPM_UNLIKELY(count >= ELEMENTS_WORTH_A_PREFETCH))
    __builtin_prefetch(ipm_table_row(&call->thread->table, *likely_slot(call, IPM_RECEIVED, count, type)));
}
