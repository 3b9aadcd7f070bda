/* The bytes that a call of the scanf families takes. It does not say, so only the stream's position can. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

struct ipm_scan {
  FILE *stream; /* NULL if it is not measured */
  bool is_in_buffer, is_locked;
  off_t position;
  struct _pthread_cleanup_buffer cleanup;
};

/* `format` is NULL for one of wide characters. */
void ipm_scan_begin(struct ipm_scan *scan, FILE *stream, const char *format);

off_t ipm_scan_end(struct ipm_scan *scan);
