/* What the scheduler's variables say of the job. */
#pragma once

#include "store/records.h"

void ipm_scheduler_describe(struct ipm_rank *rank);
