#include "stacks/frame_rules.h"

#include "base/base.h"
#include "base/peek.h"

/* DWARF's register numbers. */
#if defined(__aarch64__)
enum { FRAME_POINTER = 29, STACK_POINTER = 31 };
#else
enum { FRAME_POINTER = 6, STACK_POINTER = 7 };
#endif

enum { LONGEST_ENTRY = 1 << 24 };

enum encoding { UDATA4 = 0x03, SDATA4 = 0x0b, PC_RELATIVE = 0x10, DATA_RELATIVE = 0x30 };

enum instruction {
  NOP = 0x00,
  ADVANCE_LOC1 = 0x02,
  ADVANCE_LOC2 = 0x03,
  ADVANCE_LOC4 = 0x04,
  OFFSET_EXTENDED = 0x05,
  RESTORE_EXTENDED = 0x06,
  UNDEFINED = 0x07,
  SAME_VALUE = 0x08,
  REGISTER = 0x09,
  REMEMBER_STATE = 0x0a,
  RESTORE_STATE = 0x0b,
  DEF_CFA = 0x0c,
  DEF_CFA_REGISTER = 0x0d,
  DEF_CFA_OFFSET = 0x0e,
  DEF_CFA_EXPRESSION = 0x0f,
  EXPRESSION = 0x10,
  OFFSET_EXTENDED_SF = 0x11,
  NEGATE_RA_STATE = 0x2d,
  GNU_ARGS_SIZE = 0x2e,
  /* These carry an operand in their low six bits. */
  ADVANCE_LOC = 0x40,
  OFFSET = 0x80,
  RESTORE = 0xc0,
};

enum expression_operation { DEREFERENCE = 0x06, FRAME_POINTER_PLUS = 0x70 + FRAME_POINTER };

/* Where a register is saved: at an offset from the CFA, which is negative, or else as one of these says. */
enum { UNTOUCHED, NOWHERE, AT_FRAME_POINTER, ELSEWHERE };

/* What the CFA counts from: a register, or else one of these. */
enum { SAVED_BY_FRAME_POINTER = 1000, OTHER_EXPRESSION };

struct state {
  uint64_t cfa_base;
  int64_t cfa_offset, return_at, frame_pointer_at;
};

struct machine {
  struct ipm_reader reader;
  uintptr_t at; /* the next byte to read */
  uint64_t code_alignment, data_alignment, return_register;
  uintptr_t function, location;
  struct ipm_span row; /* the instructions that have the rules in `now` */
  struct state now, initial, remembered[4];
  size_t depth;
};

static uint64_t read_fixed(struct machine *machine, size_t bytes) {
  uint64_t value = 0;
  ipm_peek(&machine->reader, machine->at, &value, bytes);
  machine->at += bytes;
  return value;
}

static uintptr_t read_relative(struct machine *machine, uintptr_t base) {
  return base + (int32_t)read_fixed(machine, 4);
}

static uint64_t read_leb128(struct machine *machine, bool is_signed) {
  uint64_t value = 0;
  for (int shift = 0; shift < 63;) {
    uint64_t byte = read_fixed(machine, 1);
    value |= (byte & 0x7f) << shift;
    shift += 7;
    if (!(byte & 0x80)) return is_signed && (byte & 0x40) ? value | UINT64_MAX << shift : value;
  }
  return value;
}

static uint64_t read_unsigned(struct machine *machine) { return read_leb128(machine, false); }

/* Reads a length, and returns where that many bytes end. */
static uintptr_t read_end(struct machine *machine) {
  uint64_t bytes = read_unsigned(machine);
  if (bytes > LONGEST_ENTRY) machine->reader.has_failed = true;
  return machine->at + bytes;
}

/* Reads an expression. True if it is the frame pointer plus an offset, or with `is_loaded` the word that lies there. */
static bool read_frame_expression(struct machine *machine, bool is_loaded, int64_t *offset) {
  uintptr_t end = read_end(machine);
  bool has_form = read_fixed(machine, 1) == FRAME_POINTER_PLUS;
  *offset = (int64_t)read_leb128(machine, true);
  has_form = has_form && (!is_loaded || read_fixed(machine, 1) == DEREFERENCE) && machine->at == end;
  machine->at = end;
  return has_form;
}

static void save_register(struct machine *machine, uint64_t number, int64_t place) {
  if (number == FRAME_POINTER) machine->now.frame_pointer_at = place;
  if (number == machine->return_register) machine->now.return_at = place;
}

static void save_at_offset(struct machine *machine, uint64_t number, bool is_signed) {
  int64_t offset = (int64_t)(read_leb128(machine, is_signed) * machine->data_alignment);
  save_register(machine, number, offset < 0 && offset > INT32_MIN ? offset : ELSEWHERE);
}

static void restore_register(struct machine *machine, uint64_t number) {
  if (number == FRAME_POINTER) machine->now.frame_pointer_at = machine->initial.frame_pointer_at;
  if (number == machine->return_register) machine->now.return_at = machine->initial.return_at;
}

/* The instructions whose first operand is a register that they give a rule. */
static void change_register(struct machine *machine, enum instruction code) {
  uint64_t number = read_unsigned(machine);
  int64_t offset;
  switch (code) {
    case OFFSET_EXTENDED:
    case OFFSET_EXTENDED_SF:
      return save_at_offset(machine, number, code == OFFSET_EXTENDED_SF);
    case RESTORE_EXTENDED:
      return restore_register(machine, number);
    case EXPRESSION:
      return save_register(machine, number,
                           read_frame_expression(machine, false, &offset) && !offset ? AT_FRAME_POINTER : ELSEWHERE);
    case REGISTER:
      return save_register(machine, number, read_unsigned(machine) == number ? UNTOUCHED : ELSEWHERE);
    default:
      return save_register(machine, number, code == UNDEFINED ? NOWHERE : UNTOUCHED);
  }
}

static bool execute_one(struct machine *machine) {
  struct state *now = &machine->now;
  uint8_t code = read_fixed(machine, 1);
  switch (code & 0xc0 ? code & 0xc0 : code) {
    case NOP:
    case NEGATE_RA_STATE: /* the walk strips AArch64's signatures from every address */
      break;
    case ADVANCE_LOC:
      machine->location += (code & 0x3f) * machine->code_alignment;
      break;
    case ADVANCE_LOC1 ... ADVANCE_LOC4:
      machine->location += read_fixed(machine, 1U << (code - ADVANCE_LOC1)) * machine->code_alignment;
      break;
    case OFFSET:
      save_at_offset(machine, code & 0x3f, false);
      break;
    case RESTORE:
      restore_register(machine, code & 0x3f);
      break;
    case OFFSET_EXTENDED ... REGISTER:
    case EXPRESSION:
    case OFFSET_EXTENDED_SF:
      change_register(machine, code);
      break;
    case REMEMBER_STATE:
      if (machine->depth == IPM_LENGTH(machine->remembered)) return false;
      machine->remembered[machine->depth++] = *now;
      break;
    case RESTORE_STATE:
      if (!machine->depth) return false;
      *now = machine->remembered[--machine->depth];
      break;
    case DEF_CFA:
      now->cfa_base = read_unsigned(machine);
      __attribute__((fallthrough));
    case DEF_CFA_OFFSET:
      now->cfa_offset = (int64_t)read_unsigned(machine);
      break;
    case DEF_CFA_REGISTER:
      now->cfa_base = read_unsigned(machine);
      break;
    case DEF_CFA_EXPRESSION:
      now->cfa_base =
          read_frame_expression(machine, true, &now->cfa_offset) ? SAVED_BY_FRAME_POINTER : OTHER_EXPRESSION;
      break;
    case GNU_ARGS_SIZE:
      read_unsigned(machine);
      break;
    default:
      return false;
  }
  return true;
}

static bool execute(struct machine *machine, uintptr_t end, uintptr_t target) {
  while (machine->at < end && machine->location <= target && !machine->reader.has_failed) {
    if (!execute_one(machine)) return false;
    *(machine->location <= target ? &machine->row.start : &machine->row.end) = machine->location;
  }
  return !machine->reader.has_failed;
}

/* Whether the function entries of this augmentation have 32-bit relative addresses, and are no signal frames. */
static bool augmentation_is_common(struct machine *machine, const char *letters) {
  for (; *letters; letters++) {
    uint8_t encoding = read_fixed(machine, 1);
    if (*letters == 'R') return encoding == (PC_RELATIVE | SDATA4) && !strchr(letters, 'S');
    if (*letters == 'P') machine->at += (encoding & 7) == UDATA4 ? 4 : 8; /* a pointer follows */
    if (*letters != 'P' && *letters != 'L') return false;
  }
  return false;
}

/* Moves to an entry, and returns its end, or 0. */
static uintptr_t open_entry(struct machine *machine, uintptr_t entry) {
  machine->at = entry;
  uint64_t length = read_fixed(machine, 4);
  return length && length <= LONGEST_ENTRY ? machine->at + length : 0;
}

static bool run_common_entry(struct machine *machine, uintptr_t entry) {
  char augmentation[8];
  uintptr_t end = open_entry(machine, entry);
  if (!end || read_fixed(machine, 4) != 0 || read_fixed(machine, 1) != 1) return false;
  ipm_peek_text(&machine->reader, machine->at, augmentation, sizeof augmentation);
  if (augmentation[0] != 'z') return false;
  machine->at += strlen(augmentation) + 1;
  machine->code_alignment = read_unsigned(machine);
  machine->data_alignment = read_leb128(machine, true);
  machine->return_register = read_fixed(machine, 1);
  uintptr_t instructions = read_end(machine);
  if (!augmentation_is_common(machine, augmentation + 1)) return false;
  machine->at = instructions;
  if (!execute(machine, end, 0)) return false;
  machine->initial = machine->now;
  return true;
}

static bool run_function_entry(struct machine *machine, uintptr_t entry, uintptr_t target) {
  enum { LENGTH_BYTES = 4, HEAD_BYTES = 8 };
  uintptr_t end = open_entry(machine, entry);
  if (!end || !run_common_entry(machine, entry + LENGTH_BYTES - read_fixed(machine, 4))) return false;
  machine->at = entry + HEAD_BYTES;
  machine->location = read_relative(machine, machine->at);
  machine->row = (struct ipm_span){machine->location, machine->location + read_fixed(machine, 4)};
  if (target < machine->row.start || target >= machine->row.end) return false;
  machine->function = machine->location;
  machine->at = read_end(machine);
  return execute(machine, end, target);
}

/* The last function entry that starts at or before the target, or 0. */
static uintptr_t find_function_entry(struct machine *machine, uintptr_t index, uintptr_t target) {
  enum { PAIR_BYTES = 8 };
  struct {
    uint8_t version, frames_encoding, count_encoding, table_encoding;
    uint32_t frames, count;
  } head;
  IPM_PEEK(&machine->reader, index, &head);
  if (head.version != 1 || (head.frames_encoding & 0x0f) != SDATA4 || head.count_encoding != UDATA4 ||
      head.table_encoding != (DATA_RELATIVE | SDATA4))
    return 0;
  uintptr_t found = 0;
  for (size_t low = 0, high = head.count; low < high;) {
    size_t middle = (low + high) / 2;
    machine->at = index + sizeof head + middle * PAIR_BYTES;
    if (read_relative(machine, index) <= target) {
      found = read_relative(machine, index);
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return found;
}

static struct ipm_unwind_rule rule_of(const struct state *state) {
  struct ipm_unwind_rule rule = {IPM_NO_RULE, state->cfa_offset, -state->return_at, -state->frame_pointer_at};
  if (state->return_at == NOWHERE) return (struct ipm_unwind_rule){.kind = IPM_OUTERMOST};
  if (state->return_at >= 0 || state->cfa_offset <= INT32_MIN) return rule;
  if (state->cfa_base == SAVED_BY_FRAME_POINTER && state->cfa_offset < 0 && state->frame_pointer_at == AT_FRAME_POINTER)
    return (struct ipm_unwind_rule){IPM_REALIGNED, -state->cfa_offset, -state->return_at, 0};
  if (state->cfa_offset <= 0 || state->frame_pointer_at > 0) return rule;
  if (state->cfa_base == STACK_POINTER) rule.kind = IPM_FROM_STACK;
  if (state->cfa_base == FRAME_POINTER) rule.kind = IPM_FROM_FRAME;
  return rule;
}

struct ipm_running_function ipm_function_running_at(uintptr_t index, struct ipm_span lasting, uintptr_t instruction) {
  struct machine machine = {.reader.lasting = lasting};
  uintptr_t entry = index ? find_function_entry(&machine, index, instruction) : 0;
  if (!entry || !run_function_entry(&machine, entry, instruction))
    return (struct ipm_running_function){machine.function, {.kind = IPM_NO_RULE}, false, {0}};
  bool is_in_register = machine.now.return_at == UNTOUCHED && machine.now.cfa_base == STACK_POINTER;
  return (struct ipm_running_function){machine.function, rule_of(&machine.now), is_in_register, machine.row};
}

/* A call may be its function's last instruction, so this looks inside the call. */
struct ipm_unwind_rule ipm_unwind_rule_at(uintptr_t index, struct ipm_span lasting, uintptr_t return_address) {
  return ipm_function_running_at(index, lasting, return_address - 1).rule;
}
