/* A copy of this program's unwind rules, between pages that cannot be read, says what the original does. Damaged in any
 * way, it still leads to no fault and no endless loop. */
#include <sys/mman.h>

#include "rank.h"
#include "stacks/binaries.h"
#include "stacks/frame_rules.h"

enum { ROUNDS = 3000, MARGIN = 64 << 10 };

/* The rules follow their index, to the end of its segment. */
static size_t bytes_of_rules(const struct ipm_place *place) {
  struct ipm_reader reader = {0};
  ElfW(Phdr) segment;
  for (size_t at = 0;; at++) {
    CHECK(ipm_file_segment(&place->file, &reader, at, &segment));
    if (segment.p_type == PT_LOAD && place->unwind_index - segment.p_vaddr < segment.p_memsz)
      return segment.p_vaddr + segment.p_memsz - place->unwind_index;
  }
}

int main(void) {
  start_rank(1);
  IPM_LOCKED();
  struct ipm_place place = ipm_binaries_locate((uintptr_t)main, true);
  size_t bytes = bytes_of_rules(&place);
  uint8_t *room = mmap(NULL, bytes + 2UL * MARGIN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
          *copy = room + MARGIN;
  CHECK(room != MAP_FAILED && mprotect(copy, bytes, PROT_READ | PROT_WRITE) == 0);
  int found = 0, changed = 0;
  for (int round = 0; round < ROUNDS; round++) {
    uintptr_t address = (uintptr_t)ipm_unwind_rule_at + random_below(2000),
              moved = address - place.unwind_index + (uintptr_t)copy;
    struct ipm_unwind_rule rule = ipm_unwind_rule_at(place.unwind_index, place.lasting_rules, address);
    CHECK(ipm_peek(&(struct ipm_reader){0}, place.unwind_index, copy, bytes));
    struct ipm_unwind_rule again = ipm_unwind_rule_at((uintptr_t)copy, (struct ipm_span){0}, moved);
    CHECK(again.kind == rule.kind && again.offset == rule.offset && again.return_below == rule.return_below);
    found += rule.kind != IPM_NO_RULE;
    for (size_t left = bytes >> (3 + round % 5); left; left--) copy[random_below(bytes)] = random_below(256);
    changed += ipm_unwind_rule_at((uintptr_t)copy, (struct ipm_span){0}, moved).kind != rule.kind;
  }
  CHECK(found > ROUNDS / 4 && changed > ROUNDS / 10);
}
