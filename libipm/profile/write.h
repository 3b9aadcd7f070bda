/* Writes a profile, as docs/profile-format.md describes it: a head, a task for each rank, and a tail. */
#pragma once

#include "profile/summary.h"
#include "profile/xml.h"

void ipm_write_profile_head(struct ipm_xml *xml, const struct ipm_summary *summary, const struct ipm_snapshot *any_rank,
                            bool is_partial);
void ipm_write_profile_task(struct ipm_xml *xml, struct ipm_snapshot *snapshot, bool with_rows);
void ipm_write_profile_tail(struct ipm_xml *xml);

/* Prints the banner. `profile` is NULL where none was written. */
void ipm_banner_print(const struct ipm_summary *summary, const struct ipm_snapshot *first, bool with_calls,
                      const char *profile);

/* The parts of a task, for write_task.c. They sort the snapshot's rows as each needs them. */
void ipm_write_times(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, const struct ipm_region_sums *sums);
void ipm_write_families(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, const struct ipm_region_sums *sums);
void ipm_write_regions(struct ipm_xml *xml, struct ipm_snapshot *snapshot);
void ipm_write_rows(struct ipm_xml *xml, const struct ipm_snapshot *snapshot);
void ipm_write_traffic(struct ipm_xml *xml, struct ipm_snapshot *snapshot);
void ipm_write_files(struct ipm_xml *xml, struct ipm_snapshot *snapshot);
void ipm_write_sites(struct ipm_xml *xml, struct ipm_snapshot *snapshot);
void ipm_write_communicators(struct ipm_xml *xml, const struct ipm_snapshot *snapshot);
void ipm_write_samples(struct ipm_xml *xml, const struct ipm_snapshot *snapshot);
void ipm_write_module_tables(struct ipm_xml *xml, const struct ipm_snapshot *snapshot);

/* A frame of a site or of a sample. */
void ipm_write_frame(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, uint64_t frame);

/* The attribute `frames`, if the site is known. */
void ipm_write_frames_of(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, uint32_t site);

/* The attribute `members`, if they are known. */
void ipm_write_members(struct ipm_xml *xml, const struct ipm_communicator *communicator);

/* The attributes that a row and a call under way share. */
void ipm_write_place(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, uint64_t site_word, uint64_t call_word);

static inline double ipm_gflops(const struct ipm_snapshot *snapshot, const struct ipm_region_sums *sums) {
  return sums->wall_ns ? ipm_snapshot_flops(snapshot, sums) / (double)sums->wall_ns : 0;
}
