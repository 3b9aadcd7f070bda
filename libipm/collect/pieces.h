/* The pieces that a profile's file is joined from. Each comes out the same every time, so it can be measured first. */
#pragma once

#include "collect/channel.h"
#include "profile/summary.h"
#include "profile/xml.h"

enum ipm_piece { IPM_HEAD_PIECE, IPM_TASK_PIECE, IPM_TAIL_PIECE };

struct ipm_pieces {
  struct ipm_snapshot *snapshot; /* NULL if this rank has no task */
  const struct ipm_summary *summary;
  struct ipm_absent absent;
  bool has_rows, is_compressed;
};

void ipm_piece_write(const struct ipm_pieces *pieces, enum ipm_piece piece, struct ipm_sink sink);
uint64_t ipm_piece_bytes(const struct ipm_pieces *pieces, enum ipm_piece piece);
