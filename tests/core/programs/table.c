/* Records random calls in a table of IPM_TABLE_ROWS rows, and compares its rows with plain arrays. */
#include "base/settings.h"
#include "rank.h"
#include "store/call_table.h"

enum { KINDS = 2, REGIONS = 3, PEERS = 8, SITES = 6, SIZES = 40, CALLS = 200000 };

static const enum ipm_call_id ids[KINDS] = {IPM_CALL_MPI_Send, IPM_CALL_MPI_Bcast};

struct sums {
  uint64_t count, bytes, ticks, least, most;
};

static struct model {
  struct sums by_key[KINDS][REGIONS][PEERS][SITES][SIZES], by_call[KINDS][REGIONS], sent[REGIONS][PEERS];
} recorded, found;

/* From nothing to over 32 bits. */
static uint64_t size_at(int index) { return index ? (1ULL << (index - 1)) + index / 2 : 0; }

static void add(struct sums *sums, struct sums more) {
  if (!sums->count || more.least < sums->least) sums->least = more.least;
  if (more.most > sums->most) sums->most = more.most;
  sums->count += more.count;
  sums->bytes += more.bytes;
  sums->ticks += more.ticks;
}

static void record_one(struct ipm_table *table) {
  uint64_t kind = random_below(KINDS), region = random_below(REGIONS), site = random_below(SITES);
  int peer = (int)random_below(PEERS), size = (int)random_below(SIZES);
  uint64_t bytes = size_at(size), ticks = random_below(1000);
  ipm_table_add(table, site, ipm_call_word(ids[kind], region, peer) | (kind ? 0 : IPM_SENT), bytes, ticks);
  add(&recorded.by_key[kind][region][peer][site][size], (struct sums){1, bytes, ticks, ticks, ticks});
  add(&recorded.by_call[kind][region], (struct sums){1, bytes, ticks, ticks, ticks});
  if (!kind) add(&recorded.sent[region][peer], (struct sums){.count = 1, .bytes = bytes});
}

static void read_row(const struct ipm_row *row) {
  int kind = ipm_call_in(row->call_word) == ids[1], peer = ipm_peer_in(row->call_word), size = 0;
  uint32_t region = ipm_region_in(row->call_word), site = ipm_site_in(row->site_word);
  struct sums sums = {row->count, ipm_row_total_bytes(row), row->ticks, row->least, row->most};
  if (row->call_word & IPM_SENT)
    add(&found.sent[region][peer], (struct sums){.count = sums.count, .bytes = sums.bytes});
  if (!ipm_row_is_call(row)) return;
  add(&found.by_call[kind][region], sums);
  switch (ipm_fold_in(row->call_word)) {
    case IPM_EXACT: /* a key that has a row never loses a call to a folded one */
      while (size_at(size) != row->bytes) CHECK(++size < SIZES);
      CHECK(memcmp(&sums, &recorded.by_key[kind][region][peer][site][size], sizeof sums) == 0);
      break;
    case IPM_WITHOUT_SITE:
      CHECK(site == 0 && peer >= 0);
      break;
    case IPM_WITHOUT_SIZE: /* the site holds the sizes' bit length */
      CHECK(peer >= 0 && sums.bytes >= sums.count * (1ULL << site >> 1) && sums.bytes < sums.count << site);
      break;
    case IPM_WITHOUT_PEER:
      CHECK(site == 0 && peer == IPM_NO_PEER);
  }
}

/* Prints the worst fold. */
int main(void) {
  start_rank(PEERS);
  size_t budget = ipm_settings()->table_rows;
  for (int region = 1; region < REGIONS; region++) ipm_region_enter("nested", 6);
  for (int call = 0; call < CALLS; call++) record_one(&ipm_thread_self()->table);
  ipm_life_stop();

  const struct ipm_list *rows = &own_snapshot()->records[IPM_ROW];
  enum ipm_fold worst = IPM_EXACT;
  for (size_t at = 0; at < rows->count; at++) {
    const struct ipm_row *row = rows->items[at];
    read_row(row);
    if (ipm_fold_in(row->call_word) > worst) worst = ipm_fold_in(row->call_word);
  }
  CHECK(memcmp(found.by_call, recorded.by_call, sizeof found.by_call) == 0);
  CHECK(memcmp(found.sent, recorded.sent, sizeof found.sent) == 0);
  CHECK(rows->count <= budget + (KINDS + PEERS) * (size_t)REGIONS &&
        !ipm_coded_value(&ipm_this_rank->lost[IPM_LOST_CALLS]));
  printf("%d\n", worst);
}
