#pragma once

#include <stdbool.h>

/* Whether the kernel holds a CPU timer's signal back until the thread returns to the program. */
bool ipm_kernel_spares_system_calls(void);
