/* The store's start is a sound store at any later time, as it must be for a live reader or a spool that stopped
 * growing, however new rows, regions and files are mixed. Rows taken in advance waste little of it. */
#include "rank.h"
#include "store/call_table.h"
#include "store/file_names.h"

enum { BURSTS = 60, LONGEST_BURST = 300 };

static struct ipm_snapshot snapshot;

static size_t rows_before(size_t bytes) {
  ipm_store->spool_stops_at = bytes;
  CHECK(ipm_snapshot_open(&snapshot, ipm_store, bytes, false) == NULL);
  size_t rows = snapshot.records[IPM_ROW].count;
  ipm_snapshot_close(&snapshot);
  return rows;
}

int main(void) {
  start_rank(1);
  struct ipm_table *table = &ipm_thread_self()->table;
  size_t ends[BURSTS], rows_by[BURSTS], rows = 0, row_bytes = 0;
  uint64_t file = ipm_file_with_path("/first");
  uint32_t region = 0;
  for (int burst = 0; burst < BURSTS; burst++) {
    char name[16];
    snprintf(name, sizeof name, "/%d", burst);
    if (random_below(2)) {
      file = ipm_file_with_path(name);
    } else {
      ipm_region_enter(name, strlen(name));
      region++;
    }
    size_t start = ipm_get(&ipm_store->used_bytes);
    for (uint64_t left = 1 + random_below(LONGEST_BURST); left; left--)
      ipm_table_add(table, file << 32, ipm_call_word(IPM_CALL_write, region, IPM_NO_PEER), ++rows, 1);
    ends[burst] = ipm_get(&ipm_store->used_bytes);
    rows_by[burst] = rows;
    row_bytes += ends[burst] - start;
  }
  for (int burst = 0; burst < BURSTS; burst++) CHECK(rows_before(ends[burst]) == rows_by[burst]);
  CHECK(row_bytes > rows * IPM_CELL_BYTES && row_bytes < rows * IPM_CELL_BYTES * 5 / 4);
}
