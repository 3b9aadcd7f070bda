/* Writes the profile to the first of places.h that takes it.
 * It is written under another name and renamed, so that no reader meets half of it. */
#pragma once

#include <limits.h>

#include "base/base.h"
#include "store/records.h"

/* Starts zeroed, but for its first two members. */
struct ipm_destination {
  const char *suffix; /* sets this profile apart from others that share IPM_OUTFILE, or NULL */
  bool is_part;       /* the file is this rank's part, FOLDER/ipm-COOKIE.parts/ipm-COOKIE.RANK.spool */
  int choice, fd, error;
  size_t written;
  char path[PATH_MAX], draft[PATH_MAX + 80];
  char first_failure[PATH_MAX + 128];
};

/* Opens the next place that takes a file. False, with a warning, when none is left. */
bool ipm_destination_open(struct ipm_destination *destination);

/* Fits struct ipm_xml's `deliver`. */
void ipm_destination_write(void *destination, const char *bytes, size_t length);

/* Gives the file its name; or, if a write failed, removes it and returns false. */
bool ipm_destination_close(struct ipm_destination *destination);

void ipm_destination_discard(struct ipm_destination *destination);
