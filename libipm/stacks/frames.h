/* One step of a walk up the stack. What a return address says is learnt once, and then read without the lock.
 * No step can fault, whatever the stack and the rules hold. */
#pragma once

#include "stacks/binaries.h"
#include "stacks/frame_rules.h"
#include "stacks/own_stack.h"
#include "stacks/walk_cache.h"

/* The registers of the function that made the call. */
struct ipm_caller {
  uintptr_t address, stack, frame;
};

/* Valid only in the function that was called, which it gives a frame pointer. The first form says where the caller's
 * frame pointer lies, since the usual call has no need to read it. */
#define IPM_CALLER_WORDS                                                     \
  (uintptr_t) __builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa(), \
      (const uintptr_t *)__builtin_frame_address(0)
#define IPM_CALLER                                                                               \
  ((struct ipm_caller){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa(), \
                       *(const uintptr_t *)__builtin_frame_address(0)})

/* All that is known of one return address, in a word. */
union ipm_frame {
  uint64_t word;
  struct {
    uint64_t kind : 3; /* never 0, so neither is the word */
    uint64_t offset_words : 21, return_words_below : 13, frame_pointer_words_below : 13;
    uint64_t owner : 3, binary : 11;
  };
};

union ipm_frame ipm_frame_at(uintptr_t address);
bool ipm_frame_is_known(uintptr_t address);

/* With no owner and no binary. */
union ipm_frame ipm_frame_by_rule(struct ipm_unwind_rule rule);

/* What holds any address. This takes the lock. */
struct ipm_place ipm_place_at(uintptr_t address);

struct ipm_walker {
  struct ipm_caller at;     /* its `frame` stays the first caller's */
  struct ipm_walk *walk;    /* gets the words that the walk depends on */
  uintptr_t frame_saved_at; /* 0 while the frame pointer is still the first caller's */
  uintptr_t first_page;
  struct ipm_span own_stack; /* empty until the walk leaves its first page */
  struct ipm_reader reader;  /* for all other memory */
};

void ipm_walker_start(struct ipm_walker *walker, const struct ipm_caller *caller, struct ipm_walk *walk);

/* The same where no call was made, so that the stack pointer may be anything. */
void ipm_walker_start_anywhere(struct ipm_walker *walker, const struct ipm_caller *registers, struct ipm_walk *walk);

/* Moves the registers to those of the frame's caller. False at the end of the walk. */
bool ipm_walker_step(struct ipm_walker *walker, union ipm_frame frame);

/* Whether the whole stack can be walked, and has no frame of IPM, of a wrapped library or of a signal. */
bool ipm_stack_holds_no_call(const struct ipm_caller *caller);

/* Whether the name of the function that holds the address contains that text, in any letter case. The answer is kept
 * for the address. */
bool ipm_function_name_contains(uintptr_t address, const char *text);

/* Another library may come to lie where an unloaded one did. */
void ipm_frames_forget(void);

/* From now on, the frames of runtimes and of MPI have their binaries too. */
void ipm_frames_name_all_files(void);

/* Says whether this thread is inside dlclose, and returns what was said before. */
bool ipm_frames_set_unloading(bool is_now);
