/* The printf and scanf families come in pairs. The variadic one goes on to the real function that takes a va_list. */
#pragma once

#include <stdarg.h>

#include "loader/next.h"

#define SPREAD(...) __VA_ARGS__

/* `define` is WRAP or its like, `real` the function to call, and `record` a macro of the call's name, its stream or
 * descriptor, and the real call. */
#define DEFINE_PAIR(define, real, record, target, listed, listed_name, variadic, variadic_name, parameters, arguments) \
  define(int, listed, (SPREAD parameters, va_list rest)) {                                                             \
    return record(listed_name, target, (real)(SPREAD arguments, rest));                                                \
  }                                                                                                                    \
  define(int, variadic, (SPREAD parameters, ...)) {                                                                    \
    va_list rest;                                                                                                      \
    va_start(rest, format);                                                                                            \
    int items = record(variadic_name, target, (real)(SPREAD arguments, rest));                                         \
    va_end(rest);                                                                                                      \
    return items;                                                                                                      \
  }

#define PAIR(record, target, listed, ...) DEFINE_PAIR(WRAP, NEXT(listed), record, target, listed, __VA_ARGS__)
