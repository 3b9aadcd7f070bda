/* Where a call came from. A call from the program itself needs only its return address; from a library, the
 * stack is walked up to the program. */
#pragma once

#include "stacks/frames.h"
#include "stacks/scripts.h"

struct ipm_origin {
  uint32_t site;
  uint8_t owner;        /* of the return address */
  bool reaches_program; /* with no frame of a wrapped library between */
  bool is_from_script;  /* the site ends in the interpreter, and ipm_site_in_script completes it */
};

bool ipm_sites_start(ipm_classifier *classify);

/* Makes every site at least that many frames deep. */
void ipm_sites_set_depth(int frames);

/* Offsets from the base that lie below these bytes are whole sites. */
uintptr_t ipm_sites_program_base(void);
uintptr_t ipm_sites_direct_bytes(void);

bool ipm_address_is_in_program(uintptr_t address);

/* Walks the stack, and notes in `walk` what it read. */
struct ipm_origin ipm_trace_origin(const struct ipm_caller *caller, struct ipm_walk *walk);

/* That site with the calling thread's script in the place of its last frame. It stays as it is where no script runs. */
uint32_t ipm_site_in_script(uint32_t native_site);

/* Keeps a walk that ended in the interpreter as one that leads to that site, if further words decide it. */
void ipm_walk_into_script(struct ipm_walk_place place, struct ipm_walk *walk, uint32_t site);
