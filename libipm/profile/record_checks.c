#include "profile/record_checks.h"

#define IS_TERMINATED(array) (memchr(array, '\0', sizeof(array)) != NULL)
#define HOLDS(bytes, record, array, count) \
  ((bytes) >= sizeof *(record) && (record)->count <= ((bytes) - sizeof *(record)) / sizeof *(record)->array)

const char ipm_damaged[] = "its contents are damaged", ipm_cut_short[] = "it is cut short";

const char *ipm_header_fault(const struct ipm_store_header *header, size_t bytes) {
  if (bytes < offsetof(struct ipm_store_header, checksum)) return "it is empty or cut short";
  if (memcmp(header->magic, IPM_SPOOL_MAGIC, sizeof header->magic) != 0) return "it is no spool file";
  if (header->format != IPM_SPOOL_FORMAT) return "its format version is unknown to this release of IPM";
  if (bytes < sizeof *header) return ipm_cut_short;
  return header->no_call_word == IPM_NO_CALL_WORD ? NULL : "its contents are damaged, or not of its format version";
}

bool ipm_is_identifier(const char *text) {
  return *text >= 'a' && *text <= 'z' && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

static bool text_fits(const struct ipm_head *head, size_t offset, size_t bytes) {
  return offset < bytes && memchr((const char *)head + offset, '\0', bytes - offset);
}

static bool rank_is_sound(const struct ipm_rank *rank, size_t bytes) {
  if (bytes < sizeof *rank) return false;
  double ns_per_tick = ipm_coded_real_value(&rank->ns_per_tick);
  return IS_TERMINATED(rank->job.cookie) && IS_TERMINATED(rank->job.user) && IS_TERMINATED(rank->host) &&
         IS_TERMINATED(rank->machine) && IS_TERMINATED(rank->scheduler_job) && IS_TERMINATED(rank->mpi_library) &&
         rank->rank >= 0 && rank->rank < rank->ranks &&
         (!rank->began ||
          (ns_per_tick > 1e-3 && ns_per_tick < 1e6 && rank->call_cost_ticks >= 0 && rank->call_cost_ticks < 1e9));
}

static bool call_table_is_sound(const struct ipm_call_table *table, size_t bytes) {
  if (!HOLDS(bytes, table, calls, count) || table->count > IPM_MAX_CALLS) return false;
  for (const struct ipm_call_info *call = table->calls; call < table->calls + table->count; call++)
    if (!IS_TERMINATED(call->name) || call->file_access >= IPM_FILE_ACCESSES) return false;
  return true;
}

static bool timeline_is_sound(const struct ipm_timeline *timeline, size_t bytes) {
  return bytes >= sizeof *timeline && timeline->bin_ticks && timeline->bin_ticks < 1ULL << 56;
}

static bool schema_is_sound(const struct ipm_schema *schema, size_t bytes) {
  enum { MOST_COLUMNS = 256 };
  if (!HOLDS(bytes, schema, columns, column_count) || schema->column_count > MOST_COLUMNS) return false;
  for (const struct ipm_column *column = schema->columns; column < schema->columns + schema->column_count; column++) {
    if (!IS_TERMINATED(column->name) || !ipm_is_identifier(column->name)) return false;
    for (const struct ipm_column *earlier = schema->columns; earlier < column; earlier++)
      if (strcmp(earlier->name, column->name) == 0) return false;
  }
  return IS_TERMINATED(schema->name) && ipm_is_identifier(schema->name);
}

bool ipm_record_is_sound(const struct ipm_head *head, unsigned type) {
  size_t bytes = (size_t)head->cells * IPM_CELL_BYTES;
  const void *record = head;
  switch (type) {
    case IPM_RANK:
      return rank_is_sound(record, bytes);
    case IPM_CALL_TABLE:
      return call_table_is_sound(record, bytes);
    case IPM_TEXT:
    case IPM_FILE:
    case IPM_SCRIPT_FUNCTION:
      return text_fits(head, offsetof(struct ipm_text, text), bytes);
    case IPM_TIMELINE:
      return timeline_is_sound(record, bytes);
    case IPM_REGION:
      return bytes >= sizeof(struct ipm_region) && IS_TERMINATED(((const struct ipm_region *)record)->label);
    case IPM_REGION_TIME:
      return bytes >= sizeof(struct ipm_region_time);
    case IPM_COMMUNICATOR:
      return HOLDS(bytes, (const struct ipm_communicator *)record, runs, run_count);
    case IPM_COMMUNICATOR_USE:
      return bytes >= sizeof(struct ipm_communicator_use) &&
             IS_TERMINATED(((const struct ipm_communicator_use *)record)->name);
    case IPM_BINARY:
      return text_fits(head, offsetof(struct ipm_binary, path), bytes) &&
             IS_TERMINATED(((const struct ipm_binary *)record)->build_id);
    case IPM_STACK:
      return HOLDS(bytes, (const struct ipm_stack *)record, frames, depth);
    case IPM_SAMPLES:
      return bytes >= sizeof(struct ipm_samples);
    case IPM_SCHEMA:
      return schema_is_sound(record, bytes);
    default: /* one cell holds all that is read of it */
      return true;
  }
}
