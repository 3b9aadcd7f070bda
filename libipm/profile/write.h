/* Writes a profile, as docs/profile-format.md describes it: a head, a task for each rank, and a tail. */
#pragma once

#include "profile/summary.h"
#include "profile/xml.h"

IPM_SHARED void ipm_write_profile_head(struct ipm_xml *xml, const struct ipm_summary *summary,
                                       const struct ipm_survey *any_rank, bool is_partial);
IPM_SHARED void ipm_write_profile_task(struct ipm_xml *xml, struct ipm_survey *survey, bool with_rows);
IPM_SHARED void ipm_write_profile_tail(struct ipm_xml *xml);

/* The parts of a task, for write_task.c. They sort the survey's rows as each needs them. */
void ipm_write_times(struct ipm_xml *xml, const struct ipm_survey *survey, const struct ipm_region_sums *sums);
void ipm_write_modules(struct ipm_xml *xml, const struct ipm_region_sums *sums);
void ipm_write_regions(struct ipm_xml *xml, struct ipm_survey *survey);
void ipm_write_rows(struct ipm_xml *xml, const struct ipm_survey *survey);
void ipm_write_traffic(struct ipm_xml *xml, struct ipm_survey *survey);
void ipm_write_files(struct ipm_xml *xml, struct ipm_survey *survey);
void ipm_write_sites(struct ipm_xml *xml, struct ipm_survey *survey);

/* The attributes that a row and a call under way share. */
void ipm_write_call_name(struct ipm_xml *xml, const char *attribute, const struct ipm_call_name *call);
void ipm_write_place(struct ipm_xml *xml, const struct ipm_survey *survey, uint64_t where, uint64_t what);

typedef uint64_t ipm_row_order(const struct ipm_survey *survey, const struct ipm_row *row);
void ipm_sort_rows(struct ipm_survey *survey, ipm_row_order *order);

static inline double ipm_gflops(const struct ipm_survey *survey, const struct ipm_region_sums *sums) {
  return sums->wall_ns ? ipm_survey_flops(survey, sums) / (double)sums->wall_ns : 0;
}
