/* The places where a profile may go, and its name there. Nothing here writes: `ipm run` asks the same, through
 * ipm-recover, to find what a job has left. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <time.h>

#include "store/records.h"

/* In the order in which they are tried. */
enum ipm_place_choice { IPM_CONFIGURED_PLACE, IPM_START_FOLDER, IPM_TEMPORARY_FOLDER, IPM_PLACE_CHOICES };

enum ipm_place_kind {
  IPM_NO_PLACE,
  IPM_FOLDER,
  IPM_DATED_FOLDER, /* the profile goes in ipm_date_folders below it */
  IPM_NAMED_FILE,
  IPM_SPECIAL_FILE, /* a device or a pipe, which a rename would replace */
};

enum ipm_place_kind ipm_place_of(enum ipm_place_choice choice, char path[PATH_MAX]);

struct ipm_short_path {
  char text[192];
};

/* "/YYYY/MM/DD" */
struct ipm_short_path ipm_date_folders(time_t when);

/* "USER.PROGRAM.JOB.COOKIE.ipm.xml", without the JOB outside a scheduler. */
struct ipm_short_path ipm_profile_name(const struct ipm_rank *rank, const char *program);

#define IPM_PROFILE_EXTENSION ".ipm.xml"
