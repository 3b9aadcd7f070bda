/* The CPython in this process, and where it keeps what is read of it. No header of Python's is needed. */
#pragma once

#include "elf/files.h"

/* Offsets in bytes. A 0 for `c_frame`, `owner` or `copy_number` says that this version has no such member. */
struct ipm_python {
  int minor;        /* the 11 of 3.11 */
  bool is_program;  /* and no library */
  bool runs_script; /* the process is Python's own command with a script or a module */
  uintptr_t code_type, runtime;
  uintptr_t (*state_of_this_thread)(void);
  uintptr_t finalising;      /* the address of a word that is 0 until Python begins to end */
  uint64_t instruction_mask; /* 3.10 has a 32-bit index where the others have a pointer */
  struct {
    size_t type, size;
  } object;
  struct {
    size_t first, next, threads;
  } interpreters;
  struct {
    size_t c_frame, frame; /* with a C frame, `frame` lies in that */
    size_t next, thread;
  } state;
  struct {
    size_t previous, code, instruction, owner, copy_number;
  } frame;
  struct {
    size_t file, name, full_name, lines, first_line, instructions, copies;
    size_t constants; /* known only where code has no serial number */
  } code;
  struct {
    size_t hash, flags, ascii_data, other_data;
    uint32_t width_unit, compact_bit, ascii_bit; /* in the flags */
  } text;
  size_t bytes_data;
};

extern __attribute__((visibility("hidden"))) struct ipm_python ipm_python;

/* The program or library that holds an interpreter of any version. One that dlopen has loaded might go again, and is
 * not looked for. */
bool ipm_python_file(struct ipm_file *file);

/* Fills in ipm_python. False without an interpreter, or for a version or build whose layout is not known. */
bool ipm_python_learn_layout(void);
