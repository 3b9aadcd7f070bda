#include "collect/pieces.h"

#include "collect/compression.h"
#include "profile/rank_list.h"
#include "profile/write.h"

static void write_head(struct ipm_xml *xml, const struct ipm_pieces *pieces) {
  const struct ipm_absent *absent = &pieces->absent;
  ipm_write_profile_head(xml, pieces->summary, pieces->snapshot,
                         pieces->summary->ranks < pieces->snapshot->rank->ranks);
  struct ipm_rank_list list = {.xml = xml, .why = "unprofiled"};
  for (int at = 0; at < absent->count; at++) ipm_rank_list_add(&list, absent->ranks[at], absent->ranks[at] + 1);
  ipm_rank_list_end(&list);
}

void ipm_piece_write(const struct ipm_pieces *pieces, enum ipm_piece piece, struct ipm_sink sink) {
  static struct ipm_xml xml;
  if (!pieces->snapshot) return;
  xml.sink = pieces->is_compressed ? ipm_compression_begin(sink) : sink;
  if (piece == IPM_HEAD_PIECE) write_head(&xml, pieces);
  if (piece == IPM_TASK_PIECE) ipm_write_profile_task(&xml, pieces->snapshot, pieces->has_rows);
  if (piece == IPM_TAIL_PIECE) ipm_write_profile_tail(&xml);
  ipm_xml_flush(&xml);
  if (pieces->is_compressed) ipm_compression_end();
}

static void count(void *total, const char *bytes, size_t length) {
  (void)bytes;
  *(uint64_t *)total += length;
}

uint64_t ipm_piece_bytes(const struct ipm_pieces *pieces, enum ipm_piece piece) {
  uint64_t total = 0;
  ipm_piece_write(pieces, piece, (struct ipm_sink){count, &total});
  return total;
}
