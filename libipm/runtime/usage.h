/* CPU time and counters, which the main thread reads whenever it enters or leaves a region. */
#pragma once

#include "store/records.h"

/* Names a counter, for a module's start. Returns its place among the values, or -1 if there are too many. */
int ipm_counter_add(const char *name);

struct ipm_usage ipm_usage_now(void);

/* Adds to `spent` what was used between `since` and `now`, and moves `since` on. */
void ipm_usage_charge(struct ipm_usage *spent, struct ipm_usage *since, const struct ipm_usage *now);
