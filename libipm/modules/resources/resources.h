/* The resources module: what the rank was given, and what its threads and its memory did with it. */
#pragma once

#include "runtime/census.h"

/* The host's cores, the cgroup's limits, and the age of the process. Once, as the wall time begins. */
void ipm_describe_allotment(void);

/* As the wall time ends. */
void ipm_note_idle_host(void);

/* The rest are called one at a time. Times are by CLOCK_MONOTONIC. Those that start something need the lock, and the
 * others never take it. */

void ipm_thread_times_follow(const struct ipm_os_thread *thread, uint64_t now_ns, bool is_new);
void ipm_thread_times_drop(const struct ipm_os_thread *thread, uint64_t now_ns);

/* Brings the main thread and a few others up to date, in turn. Returns the main thread's time in the queue. */
uint64_t ipm_thread_times_update(uint64_t now_ns);

void ipm_memory_points_start(uint64_t now_ns);
void ipm_memory_points_add(uint64_t now_ns, uint64_t queued_ns);
