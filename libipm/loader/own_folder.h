#pragma once

#include <limits.h>
#include <stdbool.h>

/* The folder that this library is installed in, beside its backends. */
bool ipm_own_folder(char folder[PATH_MAX]);
