/* From an instruction of a code object to its function and line. Each is learnt once, and then read without the lock.
 */
#pragma once

#include "base/map.h"

/* A line is a frame word, with this added if it is not the user's own, or else one of the two small values. */
#define IPM_LIBRARY_LINE (1ULL << 63)
enum {
  IPM_NO_LINE = 1, /* the function has not begun, or is a helper of the interpreter's */
  IPM_LOST_LINE,   /* there was no room for its function */
};

extern __attribute__((visibility("hidden"))) struct ipm_map ipm_python_lines;

/* Reads the frame, whose code object is given, and keeps the result under that key. Nothing here can fault. */
uint64_t ipm_python_learn_line(uint64_t key, uintptr_t frame, uintptr_t code);
