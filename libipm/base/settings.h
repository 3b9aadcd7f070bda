/* The IPM_* variables. Letter case and surrounding spaces make no difference, and a bad value gives the default. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum { IPM_MAX_STACK_DEPTH = 32 };
enum ipm_detail { IPM_NONE, IPM_TERSE, IPM_FULL };
enum ipm_writer { IPM_WRITER_BY_SIZE, IPM_SERIAL_WRITER, IPM_PARALLEL_WRITER };

struct ipm_settings {
  enum ipm_detail log, report;
  enum ipm_writer writer;
  bool pcontrol_as_ipm2, compresses, group_reads;
  bool disabled, log_by_date, merges_by_files;
  bool is_under_ipm_run;
  size_t table_rows;
  int stack_depth, sample_hertz;
  char logdir[PATH_MAX], outfile[PATH_MAX], spool[PATH_MAX]; /* absolute, or empty */
  char hpm[512];
  char complaints[4096]; /* a line for each bad value, and for each setting that only IPM 2 has */
};

/* False if the variable is unset or empty. One named in capitals wins over other spellings. */
bool ipm_setting_value(char *const *environment, const char *name, char value[PATH_MAX + 1]);

void ipm_settings_parse(char *const *environment, struct ipm_settings *settings);

/* Reads the process's environment again, which the program may set until it initialises MPI. */
const struct ipm_settings *ipm_settings_refresh(void);

const struct ipm_settings *ipm_settings(void);

/* Whether NAME=VALUE is one of IPM's. */
bool ipm_is_setting(const char *variable);
