#include "stacks/frame_rules.h"

#include <string.h>

/* DWARF's register numbers. */
#if defined(__aarch64__)
enum { FRAME_POINTER = 29, STACK_POINTER = 31 };
#else
enum { FRAME_POINTER = 6, STACK_POINTER = 7 };
#endif

enum encoding { UDATA4 = 0x03, SDATA4 = 0x0b, PC_RELATIVE = 0x10, DATA_RELATIVE = 0x30 };

enum operation {
  NOP = 0x00,
  ADVANCE_LOC1 = 0x02,
  ADVANCE_LOC2 = 0x03,
  ADVANCE_LOC4 = 0x04,
  OFFSET_EXTENDED = 0x05,
  RESTORE_EXTENDED = 0x06,
  UNDEFINED = 0x07,
  SAME_VALUE = 0x08,
  REMEMBER_STATE = 0x0a,
  RESTORE_STATE = 0x0b,
  DEF_CFA = 0x0c,
  DEF_CFA_REGISTER = 0x0d,
  DEF_CFA_OFFSET = 0x0e,
  OFFSET_EXTENDED_SF = 0x11,
  NEGATE_RA_STATE = 0x2d,
  GNU_ARGS_SIZE = 0x2e,
  /* These carry an operand in their low six bits. */
  ADVANCE_LOC = 0x40,
  OFFSET = 0x80,
  RESTORE = 0xc0,
};

struct state {
  uint64_t cfa_register;
  int64_t cfa_offset, return_at, frame_pointer_at;
  bool has_no_caller;
};

struct machine {
  uint64_t code_alignment, return_register;
  int64_t data_alignment;
  uintptr_t location;
  struct state now, initial, remembered[4];
  size_t depth;
};

static uint64_t read_fixed(const uint8_t **at, size_t bytes) {
  uint64_t value = 0;
  memcpy(&value, *at, bytes);
  *at += bytes;
  return value;
}

static const uint8_t *read_relative(const uint8_t **at, const uint8_t *base) {
  return base + (int32_t)read_fixed(at, 4);
}

static uint64_t read_leb128(const uint8_t **at, bool is_signed) {
  uint64_t value = 0;
  for (int shift = 0; shift < 63;) {
    uint8_t byte = *(*at)++;
    value |= (uint64_t)(byte & 0x7f) << shift;
    shift += 7;
    if (!(byte & 0x80)) return is_signed && (byte & 0x40) ? value | UINT64_MAX << shift : value;
  }
  return value;
}

static uint64_t read_unsigned(const uint8_t **at) { return read_leb128(at, false); }
static int64_t read_signed(const uint8_t **at) { return (int64_t)read_leb128(at, true); }

static void save_register(struct machine *machine, uint64_t number, int64_t factored_offset) {
  if (number == FRAME_POINTER) machine->now.frame_pointer_at = factored_offset * machine->data_alignment;
  if (number == machine->return_register) machine->now.return_at = factored_offset * machine->data_alignment;
}

static void restore_register(struct machine *machine, uint64_t number) {
  if (number == FRAME_POINTER) machine->now.frame_pointer_at = machine->initial.frame_pointer_at;
  if (number == machine->return_register) machine->now.return_at = machine->initial.return_at;
}

static bool execute_one(struct machine *machine, const uint8_t **at) {
  uint8_t code = *(*at)++;
  uint64_t operand = code & 0x3f;
  switch (code & 0xc0 ? code & 0xc0 : code) {
    case NOP:
    case NEGATE_RA_STATE: /* the walk strips AArch64's signatures from every address */
      break;
    case ADVANCE_LOC1:
    case ADVANCE_LOC2:
    case ADVANCE_LOC4:
      operand = read_fixed(at, 1U << (code - ADVANCE_LOC1));
      __attribute__((fallthrough));
    case ADVANCE_LOC:
      machine->location += operand * machine->code_alignment;
      break;
    case OFFSET_EXTENDED:
    case OFFSET_EXTENDED_SF:
      operand = read_unsigned(at);
      __attribute__((fallthrough));
    case OFFSET:
      save_register(machine, operand, (int64_t)read_leb128(at, code == OFFSET_EXTENDED_SF));
      break;
    case RESTORE_EXTENDED:
      operand = read_unsigned(at);
      __attribute__((fallthrough));
    case RESTORE:
      restore_register(machine, operand);
      break;
    case UNDEFINED:
    case SAME_VALUE:
      operand = read_unsigned(at);
      if (operand == machine->return_register) machine->now.has_no_caller = code == UNDEFINED;
      save_register(machine, operand, 0);
      break;
    case REMEMBER_STATE:
      if (machine->depth == sizeof machine->remembered / sizeof *machine->remembered) return false;
      machine->remembered[machine->depth++] = machine->now;
      break;
    case RESTORE_STATE:
      if (!machine->depth) return false;
      machine->now = machine->remembered[--machine->depth];
      break;
    case DEF_CFA:
      machine->now.cfa_register = read_unsigned(at);
      __attribute__((fallthrough));
    case DEF_CFA_OFFSET:
      machine->now.cfa_offset = (int64_t)read_unsigned(at);
      break;
    case DEF_CFA_REGISTER:
      machine->now.cfa_register = read_unsigned(at);
      break;
    case GNU_ARGS_SIZE:
      read_unsigned(at);
      break;
    default:
      return false;
  }
  return true;
}

static bool execute(struct machine *machine, const uint8_t *at, const uint8_t *end, uintptr_t target) {
  while (at < end && machine->location <= target)
    if (!execute_one(machine, &at)) return false;
  return true;
}

/* Whether the function entries of this augmentation have 32-bit relative addresses, and are no signal frames. */
static bool augmentation_is_common(const char *letters, const uint8_t *data) {
  for (; *letters; letters++) {
    if (*letters == 'R') return *data == (PC_RELATIVE | SDATA4) && !strchr(letters, 'S');
    uint8_t width = *data++ & 7; /* 'P' has an encoding and a pointer, 'L' an encoding alone */
    if (*letters == 'P') data += width == UDATA4 ? 4 : 8;
    if (*letters != 'P' && *letters != 'L') return false;
  }
  return false;
}

static bool run_common_entry(struct machine *machine, const uint8_t *at) {
  uint64_t length = read_fixed(&at, 4);
  const uint8_t *end = at + length;
  if (read_fixed(&at, 4) != 0 || *at++ != 1) return false;
  const char *augmentation = (const char *)at;
  if (augmentation[0] != 'z') return false;
  at += strlen(augmentation) + 1;
  machine->code_alignment = read_unsigned(&at);
  machine->data_alignment = read_signed(&at);
  machine->return_register = *at++;
  uint64_t data_bytes = read_unsigned(&at);
  if (!augmentation_is_common(augmentation + 1, at) || !execute(machine, at + data_bytes, end, 0)) return false;
  machine->initial = machine->now;
  return true;
}

/* The last function entry that starts at or before the target. */
static const uint8_t *find_function_entry(const uint8_t *index, uintptr_t target) {
  enum { HEADER_BYTES = 12, PAIR_BYTES = 8 };
  if (index[0] != 1 || (index[1] & 0x0f) != SDATA4 || index[2] != UDATA4 || index[3] != (DATA_RELATIVE | SDATA4))
    return NULL;
  const uint8_t *at = index + HEADER_BYTES - 4, *found = NULL;
  for (size_t low = 0, high = read_fixed(&at, 4); low < high;) {
    size_t middle = (low + high) / 2;
    at = index + HEADER_BYTES + middle * PAIR_BYTES;
    if ((uintptr_t)read_relative(&at, index) <= target) {
      found = read_relative(&at, index);
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return found;
}

bool ipm_unwind_rule_at(const uint8_t *index, uintptr_t return_address, struct ipm_unwind_rule *rule) {
  uintptr_t target = return_address - 1; /* inside the call, which may be its function's last instruction */
  const uint8_t *at = index ? find_function_entry(index, target) : NULL;
  if (!at) return false;
  uint64_t length = read_fixed(&at, 4);
  const uint8_t *body = at, *end = at + length;
  struct machine machine = {0};
  if (length == UINT32_MAX || !run_common_entry(&machine, body - read_fixed(&at, 4))) return false;
  machine.location = (uintptr_t)read_relative(&at, body + 4);
  if (target - machine.location >= read_fixed(&at, 4)) return false;
  uint64_t data_bytes = read_unsigned(&at);
  if (!execute(&machine, at + data_bytes, end, target)) return false;

  struct state state = machine.now;
  *rule = (struct ipm_unwind_rule){state.cfa_register == FRAME_POINTER, state.has_no_caller, state.cfa_offset,
                                   -state.return_at, -state.frame_pointer_at};
  return (state.cfa_register == FRAME_POINTER || state.cfa_register == STACK_POINTER) && state.cfa_offset > 0 &&
         state.return_at < 0 && state.frame_pointer_at <= 0;
}
