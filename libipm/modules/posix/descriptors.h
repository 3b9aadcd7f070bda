/* Which file each descriptor stands for. This is a cache: a descriptor is looked at when it is first used, however
 * it came to be open, and forgotten by every call that closes or replaces it. */
#pragma once

#include "runtime/call.h"

enum { IPM_CACHED_DESCRIPTORS = 1 << 20 };

/* A file's id, or one of these. */
enum { IPM_FD_UNSEEN = 0, IPM_FD_UNNAMED = UINT16_MAX - 1, IPM_FD_NO_FILE = UINT16_MAX };

extern _Atomic uint16_t ipm_descriptors[IPM_CACHED_DESCRIPTORS];

IPM_INLINE uint16_t ipm_descriptor_cached(int fd) {
  if (IPM_UNLIKELY((unsigned)fd >= IPM_CACHED_DESCRIPTORS)) return fd < 0 ? IPM_FD_NO_FILE : IPM_FD_UNSEEN;
  return atomic_load_explicit(&ipm_descriptors[fd], memory_order_relaxed);
}

/* IPM_FD_UNNAMED for a regular file, else IPM_FD_NO_FILE. */
uint16_t ipm_descriptor_inspect(int fd);

/* Takes a regular file. Its id, or IPM_FD_NO_FILE if it lies in /proc, /sys or /dev. */
uint16_t ipm_descriptor_name(int fd, struct ipm_thread *thread);

void ipm_descriptors_forget(unsigned first, unsigned last);

static inline void ipm_descriptor_forget(int fd) {
  if (fd >= 0) ipm_descriptors_forget(fd, fd);
}

bool ipm_path_is_special(const char *path);

/* False in a child of vfork, which shares the rank's memory but not its descriptors. */
bool ipm_is_the_rank(void);
