/* A job that Python runs is named after its script or module. */
#pragma once

#include <stdbool.h>

/* False if there is none. */
bool ipm_python_name_job(void);
