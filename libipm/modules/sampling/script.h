/* In a sample, a script's frames take the place of its interpreter's. */
#pragma once

#include "modules/sampling/tree.h"

/* Native frames stay beneath the script's innermost. Those beyond the interpreter's first go. */
void ipm_sample_put_in_script(struct ipm_sample *sample);
