/* The communicators that rows name. Several with the same members and site may share a record, which keeps a loop
 * that makes them from filling the row table. Ranks need not decide that alike: docs/profile-format.md says why. */
#pragma once

#include "store/records.h"

enum { IPM_MAX_RUNS = 9 };

/* As in struct ipm_communicator. */
struct ipm_members {
  uint64_t family;
  uint32_t size, run_count;
  struct ipm_run runs[IPM_MAX_RUNS];
};

/* Both return the id of a record, which is held until it is released. Past a limit the record has the size alone, and
 * past another the id is 0. The second is for one that nobody was seen to make: it gives one id each time. */
IPM_EXPORT uint32_t ipm_communicator_made(const struct ipm_members *members, uint64_t identity, uint32_t site);
IPM_EXPORT uint32_t ipm_communicator_found(const struct ipm_members *members, uint64_t identity, const char *name);

IPM_EXPORT void ipm_communicator_hold(uint32_t id);
IPM_EXPORT void ipm_communicator_release(uint32_t id);

/* A shared record keeps its first name. */
IPM_EXPORT void ipm_communicator_name(uint32_t id, const char *name);

/* Counts the communicators that have that origin and no parent to count them. Always 0 for origins past a limit. */
IPM_EXPORT uint64_t ipm_communicator_count(uint64_t origin);
