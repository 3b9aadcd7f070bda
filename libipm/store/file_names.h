/* The files that a rank has used, by path. */
#pragma once

#include <stdint.h>

#include "base/base.h"

/* From 1; past the limit, all further files share one id. 0 without memory. */
IPM_EXPORT uint32_t ipm_file_with_path(const char *path);
