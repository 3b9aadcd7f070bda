/* Past the limits, a communicator is known by its size, and then not at all. Those before stay known. */
#include "store/communicators.h"

#include "rank.h"

enum { SETS = 512, ALL = 4096 };

static uint32_t pair_from(int first) { return ipm_communicator_with(2, &(struct ipm_run){first, first + 1, 1}, 1); }
static uint32_t first_ranks(int size) { return ipm_communicator_with(size, &(struct ipm_run){0, size - 1, 1}, 1); }
static uint64_t losses(void) { return ipm_coded_value(&ipm_this_rank->lost[IPM_LOST_COMMUNICATORS]); }

int main(void) {
  start_rank(2 * ALL);
  for (int first = 0; first < SETS; first++) CHECK(pair_from(first) == first + 1U);
  CHECK(losses() == 0);
  CHECK(pair_from(SETS) == SETS + 1 && pair_from(SETS + 1) == SETS + 1 && losses() == 2);
  for (int id = SETS + 2; id <= ALL; id++) CHECK(first_ranks(id) == (uint32_t)id);
  CHECK(first_ranks(ALL + 1) == 0 && pair_from(7) == 8 && losses() == ALL - SETS + 2);
  CHECK(own_snapshot()->records[IPM_COMMUNICATOR].count == ALL);
}
