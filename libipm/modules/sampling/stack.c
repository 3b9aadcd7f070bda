#include "modules/sampling/stack.h"

#include "base/lock.h"
#include "stacks/sites.h"

enum { WORD = sizeof(uintptr_t), LONGEST_WALK = 256, MOST_BYTES_SCANNED = 96 << 10, MOST_GUESSES = 8 };

struct registers {
  struct ipm_caller at; /* its address is the instruction's */
  uintptr_t link;       /* where a function returns to until it has saved that, or 0 */
  bool was_in_kernel;
};

#if defined(__aarch64__)
static struct registers registers_in(const ucontext_t *context) {
  const uint32_t system_call = 0xd4000001;
  const mcontext_t *all = &context->uc_mcontext;
  bool was_in_kernel = all->pc % IPM_SMALLEST_PAGE && ((const uint32_t *)all->pc)[-1] == system_call;
  return (struct registers){{all->pc, all->sp, all->regs[29]}, ipm_frame_value_in(all->regs[30]), was_in_kernel};
}

static bool ends_in_call(const uint8_t code[8]) { return (code[7] & 0xfc) == 0x94 || (code[7] & 0xfe) == 0xd6; }
#else
/* A system call leaves its return address in RCX. */
static struct registers registers_in(const ucontext_t *context) {
  const greg_t *all = context->uc_mcontext.gregs;
  return (struct registers){{all[REG_RIP], all[REG_RSP], all[REG_RBP]}, 0, all[REG_RCX] == all[REG_RIP]};
}

static bool ends_in_call(const uint8_t code[8]) {
  enum { DIRECT = 0xe8, INDIRECT = 0xff, OPERATION_BITS = 0x38, CALL_OPERATION = 0x10 };
  for (int at = 1; at < 7; at++)
    if (code[at] == INDIRECT && (code[at + 1] & OPERATION_BITS) == CALL_OPERATION) return true;
  return code[3] == DIRECT;
}
#endif

static struct ipm_recent_frame *slot_for(struct ipm_stack_reader *reader, uintptr_t address) {
  return &reader->recent.frames[ipm_hash_word(0, address) % IPM_LENGTH(reader->recent.frames)];
}

static void fetch_answers(struct ipm_stack_reader *reader) {
  uint64_t generation = ipm_binaries_generation();
  if (reader->generation != generation) memset(&reader->recent, 0, sizeof reader->recent);
  reader->generation = generation;
  for (size_t at = 0; at < sizeof *reader; at += IPM_CELL_BYTES) __builtin_prefetch((const char *)reader + at);
}

/* Learning an address is dear, so what cannot be a return address is turned away first. */
static bool follows_call(struct ipm_stack_reader *reader, uintptr_t address) {
  uint8_t code[8];
  return (address && slot_for(reader, address)->address == address) || ipm_frame_is_known(address) ||
         (IPM_PEEK(&reader->walker.reader, address - sizeof code, &code) && ends_in_call(code));
}

static const struct ipm_place *place_of(struct ipm_stack_reader *reader, uintptr_t address) {
  for (size_t at = 0; at < reader->recent.place_count && at < IPM_LENGTH(reader->places); at++)
    if (ipm_file_holds(&reader->places[at].file, address)) return &reader->places[at];
  struct ipm_place *place = &reader->places[reader->recent.place_count++ % IPM_LENGTH(reader->places)];
  *place = ipm_place_at(address);
  return place;
}

static uint64_t frame_in(unsigned tag, enum ipm_owner owner, uint32_t binary, uintptr_t address) {
  bool has_file = binary != IPM_MAX_BINARIES && (binary || owner == IPM_OWNER_PROGRAM);
  if (!has_file) return ipm_frame_word(IPM_FRAME_UNKNOWN, 0);
  return ipm_frame_word(tag + binary, ipm_frame_value_in(address - ipm_binary_with_id(binary)->base));
}

static const struct ipm_recent_frame *frame_at(struct ipm_stack_reader *reader, uintptr_t address) {
  struct ipm_recent_frame *slot = slot_for(reader, address);
  if (slot->address == address) return slot;
  union ipm_frame frame = ipm_frame_at(address);
  *slot = (struct ipm_recent_frame){address, frame, frame_in(IPM_FRAME_RETURN, frame.owner, frame.binary, address)};
  return slot;
}

static struct ipm_running_function function_at(struct ipm_recent_answers *recent, const struct ipm_place *place,
                                               uintptr_t address) {
  for (size_t at = 0; at < IPM_LENGTH(recent->functions); at++)
    if (address >= recent->functions[at].alike.start && address < recent->functions[at].alike.end)
      return recent->functions[at];
  return recent->functions[recent->function_count++ % IPM_LENGTH(recent->functions)] =
             ipm_function_running_at(place->unwind_index, place->lasting_rules, address);
}

/* Recursion is kept once. A stack that is too deep keeps its inner frames, and room for the call and a gap. */
static void add_caller(struct ipm_sample *sample, uint64_t frame, size_t room) {
  if (sample->depth < room && (!sample->depth || sample->callers[sample->depth - 1] != frame))
    sample->callers[sample->depth++] = frame;
}

static void insert_caller(struct ipm_sample *sample, size_t at, uint64_t frame) {
  memmove(&sample->callers[at + 1], &sample->callers[at], (sample->depth++ - at) * sizeof frame);
  sample->callers[at] = frame;
}

/* Walks on from where the walker stands. The call takes the place of the frames of MPI and of IPM. True if the walk
 * reached the thread's first frame. */
static bool list_callers(struct ipm_stack_reader *reader, struct ipm_sample *sample) {
  struct ipm_walker *walker = &reader->walker;
  const size_t room = IPM_SAMPLE_DEPTH - 2;
  size_t call_at = 0;
  union ipm_frame frame;
  sample->depth = 0;
  for (int step = 0; step < LONGEST_WALK; step++) {
    const struct ipm_recent_frame *known = frame_at(reader, walker->at.address);
    frame = known->frame;
    if (ipm_owner_is_wrapped(frame.owner) || frame.owner == IPM_OWNER_BINDING || frame.owner == IPM_OWNER_TOOL)
      call_at = sample->depth;
    else
      add_caller(sample, known->word, room);
    if (!ipm_walker_step(walker, frame)) break;
  }
  bool is_whole = frame.kind == IPM_OUTERMOST;
  if (!is_whole || sample->depth == room) insert_caller(sample, sample->depth, ipm_frame_word(IPM_FRAME_GAP, 0));
  if (sample->call) insert_caller(sample, call_at, sample->call);
  return is_whole;
}

/* Assembly, as in the kernels of BLAS, often has no rules or wrong ones. Its return address is then taken to be the
 * nearest word from which a walk reaches the end of the stack. */
__attribute__((no_sanitize("address", "thread"))) static bool guess_callers(struct ipm_stack_reader *reader,
                                                                            struct ipm_caller at,
                                                                            const struct ipm_file *file,
                                                                            struct ipm_sample *sample) {
  struct ipm_span stack = reader->walker.own_stack;
  if (at.stack < stack.start || at.stack % WORD) return false;
  int guesses = 0;
  for (uintptr_t word = at.stack; word < stack.end && word - at.stack < MOST_BYTES_SCANNED && guesses < MOST_GUESSES;
       word += WORD) {
    uintptr_t address = *(const uintptr_t *)word;
    bool is_near = ipm_file_holds(file, address) || ipm_address_is_in_program(address);
    if (!is_near || !follows_call(reader, address)) continue;
    guesses++;
    ipm_walker_start_anywhere(&reader->walker, &(struct ipm_caller){address, word + WORD, at.frame}, &reader->walk);
    if (list_callers(reader, sample)) return true;
  }
  return false;
}

static bool step_out(struct ipm_walker *walker, const struct ipm_running_function *running, uintptr_t link) {
  if (!running->keeps_return_in_register) return ipm_walker_step(walker, ipm_frame_by_rule(running->rule));
  walker->at.stack += running->rule.offset;
  return (walker->at.address = link) != 0;
}

void ipm_read_interrupted_stack(struct ipm_stack_reader *reader, const ucontext_t *context, struct ipm_sample *sample) {
  struct registers registers = registers_in(context);
  uintptr_t address = registers.at.address;
  fetch_answers(reader);
  const struct ipm_place *place = place_of(reader, address);
  struct ipm_running_function running = function_at(&reader->recent, place, address);
  bool has_lines = running.start && (place->owner == IPM_OWNER_PROGRAM || place->owner == IPM_OWNER_LIBRARY);
  sample->function = frame_in(IPM_FRAME_FUNCTION, place->owner, place->binary, running.start ? running.start : address);
  sample->detail = has_lines ? frame_in(IPM_FRAME_INSTRUCTION, place->owner, place->binary, address) : 0;
  if (registers.was_in_kernel) sample->detail = ipm_frame_word(IPM_FRAME_KERNEL, 0);

  struct ipm_walker *walker = &reader->walker;
  ipm_walker_start_anywhere(walker, &registers.at, &reader->walk);
  if (step_out(walker, &running, registers.link) && follows_call(reader, walker->at.address)) {
    list_callers(reader, sample);
  } else if (!guess_callers(reader, registers.at, &place->file, sample)) {
    sample->depth = 0;
    if (sample->call) insert_caller(sample, 0, sample->call);
    insert_caller(sample, sample->depth, ipm_frame_word(IPM_FRAME_GAP, 0));
  }
}
