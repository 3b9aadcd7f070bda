/* Which file each descriptor stands for. This is a cache: a descriptor is looked at when it is first used, however
 * it came to be open, and forgotten by every call that closes or replaces it. */
#pragma once

#include "runtime/call.h"

/* Only these are found by the hot path. The others lie in blocks that are made as they are needed. */
enum { IPM_LOW_DESCRIPTORS = 1 << 14 };

/* A file's id, or one of these. */
enum {
  IPM_FD_UNSEEN = 0,
  IPM_FD_NAMELESS = UINT16_MAX - 2, /* there was no memory for its name */
  IPM_FD_UNNAMED,                   /* a regular file that has not needed its name yet */
  IPM_FD_NO_FILE,
};

struct ipm_descriptor {
  _Atomic uint16_t file;

  /* Of the stream on it; stream_call.c explains them. */
  _Atomic uint16_t settled_file, plain_calls, put_back;
  _Atomic uint64_t mark;
};

extern __attribute__((visibility("hidden"))) struct ipm_descriptor ipm_low_descriptors[IPM_LOW_DESCRIPTORS];

/* The `file` of each of those where that is an id, else 0. The hot path reads this in fewer instructions. */
extern __attribute__((visibility("hidden"))) _Atomic uint16_t ipm_low_file_ids[IPM_LOW_DESCRIPTORS];

/* NULL if nothing was ever cached for it. */
struct ipm_descriptor *ipm_high_descriptor(int fd);

IPM_INLINE struct ipm_descriptor *ipm_descriptor(int fd) {
  return IPM_LIKELY((unsigned)fd < IPM_LOW_DESCRIPTORS) ? &ipm_low_descriptors[fd] : ipm_high_descriptor(fd);
}

IPM_INLINE bool ipm_is_file_id(uint16_t file) { return file != IPM_FD_UNSEEN && file < IPM_FD_NAMELESS; }

/* Whether it is a regular file's. This does not name the file, so that MPI's own take no room. */
bool ipm_descriptor_may_be_file(int fd);

/* The id of its file, IPM_FD_NAMELESS or IPM_FD_NO_FILE. Files in /proc, /sys and /dev are none. */
uint16_t ipm_descriptor_file(int fd, struct ipm_thread *thread);

/* The same for one that the rank has just opened. */
uint16_t ipm_opened_descriptor_file(int fd, struct ipm_thread *thread);

/* The same for a descriptor of the library's own, which is not cached. */
uint16_t ipm_own_descriptor_file(int fd, struct ipm_thread *thread);

/* Visits those in that range of which anything is cached. */
void ipm_descriptors_visit(unsigned first, unsigned last, void (*visit)(int fd));

void ipm_descriptors_forget(unsigned first, unsigned last);

static inline void ipm_descriptor_forget(int fd) {
  if (fd >= 0) ipm_descriptors_forget(fd, fd);
}

bool ipm_path_is_special(const char *path);

/* False in a child of vfork, which shares the rank's memory but not its descriptors. */
bool ipm_is_the_rank(void);
