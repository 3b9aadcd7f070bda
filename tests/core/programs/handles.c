/* Threads add, find and free handles in one table, each against an array of its own. */
#include "base/handles.h"

#include <pthread.h>

#include "check.h"

enum { THREADS = 4, HANDLES = 5000, STEPS = 60000 };

static struct ipm_handles table;
static uint64_t values[THREADS][HANDLES], drained;

/* Like MPICH's small integers, or like Open MPI's addresses. */
static uintptr_t handle_of(uintptr_t thread, uintptr_t index) {
  return thread % 2 ? 0xac000000 + index * THREADS + thread : (thread + 1) << 40 | index << 9;
}

static void *use_table(void *number) {
  uintptr_t thread = (uintptr_t)number;
  for (uint64_t step = 1; step <= STEPS; step++) {
    uintptr_t index = random_below(HANDLES), handle = handle_of(thread, index);
    uint64_t *value = &values[thread][index];
    struct ipm_slot *slot = ipm_handles_find(&table, handle);
    CHECK((slot ? slot->number : 0) == *value);
    if (slot) {
      ipm_slot_name(slot, IPM_SLOT_FREE);
      *value = 0;
    } else {
      CHECK((slot = ipm_handles_hold(&table, handle, true)) && !ipm_handles_find(&table, handle));
      slot->number = *value = step;
      ipm_slot_name(slot, handle);
    }
  }
  return NULL;
}

static void add_to_drained(struct ipm_slot *slot) { drained += slot->number; }

int main(void) {
  pthread_t threads[THREADS];
  uint64_t left = 0;
  for (uintptr_t at = 0; at < THREADS; at++) CHECK(pthread_create(&threads[at], NULL, use_table, (void *)at) == 0);
  for (int at = 0; at < THREADS; at++) pthread_join(threads[at], NULL);
  CHECK(!ipm_handles_find(&table, IPM_SLOT_FREE) && !ipm_handles_find(&table, IPM_SLOT_HELD));

  ipm_handles_drain(&table, add_to_drained);
  for (int thread = 0; thread < THREADS; thread++)
    for (int index = 0; index < HANDLES; index++) {
      left += values[thread][index];
      CHECK(!ipm_handles_find(&table, handle_of(thread, index)));
    }
  CHECK(left > 0 && drained == left);
}
