/* Standing in front of a function that glibc 2.17 lacks. A program may call it wherever the library was built.
 *
 * If the build's glibc has it, so has any that can load the library. Otherwise the name gets only hidden versions:
 * glibc's, and the one that references without a version find. dlsym and the linker pass over those, so that a probe
 * learns what the C library has. exports.map lists the versions. */
#pragma once

#include <features.h>

#include "loader/next.h"

#define TEXT_OF(number) #number
#define VALUE_OF(number) TEXT_OF(number)

#define NAME_IN_GLIBC(name, minor)                                                                  \
  __asm__(".if " VALUE_OF(__GLIBC_MINOR__) " >= " #minor                                            \
                                           "\n"                                                     \
                                           ".globl " #name                                          \
                                           "\n"                                                     \
                                           ".set " #name ", ipm_newer_" #name                       \
                                           "\n"                                                     \
                                           ".else\n"                                                \
                                           ".globl ipm_newer_alias_" #name                          \
                                           "\n"                                                     \
                                           ".set ipm_newer_alias_" #name ", ipm_newer_" #name       \
                                           "\n"                                                     \
                                           ".symver ipm_newer_alias_" #name ", " #name              \
                                           "@IPM\n"                                                 \
                                           ".symver ipm_newer_" #name ", " #name "@GLIBC_2." #minor \
                                           "\n"                                                     \
                                           ".endif")

/* As WRAP, for a function that came with glibc 2.`minor`. */
#define WRAP_SINCE(minor, type, name, parameters)                     \
  IPM_EXPORT type wrap_##name parameters __asm__("ipm_newer_" #name); \
  NAME_IN_GLIBC(name, minor);                                         \
  DECLARE_NEXT(name);                                                 \
  type wrap_##name parameters

/* NEXT is NULL where the C library lacks the function. This then fails as a kernel without that system call would. */
#define CALL_IF_ANY(name, ...)                        \
  __extension__({                                     \
    __typeof__(wrap_##name) *real = NEXT(name);       \
    real ? real(__VA_ARGS__) : ipm_not_implemented(); \
  })

static inline int ipm_not_implemented(void) {
  errno = ENOSYS;
  return -1;
}
