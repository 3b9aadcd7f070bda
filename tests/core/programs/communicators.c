/* Communicators share records as the limits come near. Past them, one is known by its size, and then not at all. */
#include "store/communicators.h"

#include "rank.h"

enum { FOR_TWINS = 512, KNOWN = 1024, ALL = 4096, SITE = 0x1234 };

static uint32_t make(uint64_t family, uint32_t size, uint32_t site) {
  return ipm_communicator_made(&(struct ipm_members){.family = family, .size = size}, 3, site);
}

static uint64_t losses(void) { return ipm_coded_value(&ipm_this_rank->lost[IPM_LOST_COMMUNICATORS]); }

int main(void) {
  start_rank(2 * ALL);
  for (int turn = 0; turn < 1000; turn++) {
    CHECK(make(1, 2, SITE) == 1);
    ipm_communicator_release(1);
  }
  const struct ipm_communicator_use *use = own_snapshot()->records[IPM_COMMUNICATOR_USE].items[0];
  CHECK(use->made == 1000 && use->identity == 3000 && use->site == SITE && ipm_seal_is_intact(&use->head));

  for (uint32_t id = 1; id <= FOR_TWINS; id++) CHECK(make(1, 2, SITE) == id);
  CHECK(losses() == 0 && make(1, 2, SITE) == FOR_TWINS && losses() == 1);
  for (uint32_t id = FOR_TWINS + 1; id <= KNOWN; id++) CHECK((id % 2 ? make(id, 2, SITE) : make(1, 2, id)) == id);
  CHECK(make(ALL, 2, SITE) == KNOWN + 1 && make(ALL + 1, 2, SITE) == KNOWN + 1 && losses() == 3);
  for (uint32_t id = KNOWN + 2; id <= ALL; id++) CHECK(make(id, id, SITE) == id);
  CHECK(make(ALL + 2, ALL + 1, SITE) == 0);
  ipm_communicator_release(7);
  CHECK(make(1, 2, SITE) == 7);
  ipm_communicator_name(0, "none");
  ipm_communicator_name(ALL, "unknown");
  CHECK(own_snapshot()->records[IPM_COMMUNICATOR].count == ALL);

  for (uint64_t origin = 0; origin < ALL; origin++) CHECK(ipm_communicator_count(origin) == (origin < ALL / 2));
  CHECK(ipm_communicator_count(5) == 2);
}
