/* Fortran compilers spell an external name with no, one or two underscores after it, or in capitals. */
#pragma once

#include "base/base.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names that are being declared */
#define IPM_ALIAS(function, name) IPM_EXPORT __typeof__(function) name __attribute__((alias(#function)))

/* Exports a function in the spellings that no C function has. */
#define IPM_DECORATED_FORTRAN_NAMES(function, name, capitals) \
  IPM_ALIAS(function, name##_);                               \
  IPM_ALIAS(function, name##__);                              \
  IPM_ALIAS(function, capitals)

#define IPM_FORTRAN_NAMES(function, name, capitals) \
  IPM_ALIAS(function, name);                        \
  IPM_DECORATED_FORTRAN_NAMES(function, name, capitals)
/* NOLINTEND(bugprone-macro-parentheses) */
