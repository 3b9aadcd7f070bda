/* Writes the profile to the first of places.h that takes it.
 * It is written under another name and renamed, so that no reader meets half of it. */
#pragma once

#include <limits.h>

#include "base/base.h"
#include "profile/xml.h"
#include "store/records.h"

enum { IPM_DRAFT_PATH_BYTES = PATH_MAX + 80 };

/* Starts zeroed, but for its first three members. */
struct ipm_destination {
  const char *suffix; /* sets this profile apart from others that share IPM_OUTFILE, or NULL */
  bool is_part;       /* the file is this rank's part, FOLDER/ipm-COOKIE.parts/ipm-COOKIE.RANK.spool */
  bool is_compressed;
  int choice, fd, error;
  uint64_t offset; /* of the next write */
  char path[PATH_MAX], draft[IPM_DRAFT_PATH_BYTES];
  char first_failure[PATH_MAX + 128];
};

/* Opens the next place that takes a file. False, with a warning, when none is left. */
bool ipm_destination_open(struct ipm_destination *destination);

void ipm_destination_write(void *destination, const char *bytes, size_t length);

static inline struct ipm_sink ipm_destination_sink(struct ipm_destination *destination) {
  return (struct ipm_sink){ipm_destination_write, destination};
}

/* Before other ranks join. A client of NFS that writes past the end would fill the rest of its page with zeros. */
void ipm_destination_set_size(struct ipm_destination *destination, uint64_t bytes);

/* For a rank that writes a part of another's draft. Both return false if anything failed. */
bool ipm_destination_join(struct ipm_destination *destination, const char *draft, uint64_t offset);
bool ipm_destination_leave(struct ipm_destination *destination);

/* Gives the file its name; or, if a write failed, removes it and returns false. */
bool ipm_destination_close(struct ipm_destination *destination);

void ipm_destination_discard(struct ipm_destination *destination);
