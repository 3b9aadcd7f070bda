#include "runtime/scheduler.h"

#include <stdio.h>
#include <stdlib.h>

#include "store/store.h"

static const char *first_set(const char *const *names) {
  for (; *names; names++) {
    const char *value = getenv(*names);
    if (value) return value;
  }
  return IPM_UNKNOWN_TEXT;
}

#define FIRST_SET(...) first_set((const char *const[]){__VA_ARGS__, NULL})

static void describe_allocation(void) {
  const char *array = getenv("SLURM_ARRAY_JOB_ID"), *task = getenv("SLURM_ARRAY_TASK_ID");
  char array_task[48] = "";
  if (array && task) snprintf(array_task, sizeof array_task, "%s_%s", array, task);
  const char *facts[IPM_ALLOCATION_FACTS] = {[IPM_PARTITION] = getenv("SLURM_JOB_PARTITION"),
                                             [IPM_STEP] = getenv("SLURM_STEP_ID"),
                                             [IPM_ARRAY_TASK] = array_task,
                                             [IPM_CPUS] = getenv("SLURM_CPUS_ON_NODE"),
                                             [IPM_GPUS] = getenv("SLURM_GPUS_ON_NODE")};
  for (int fact = 0; fact < IPM_ALLOCATION_FACTS; fact++)
    if (!ipm_store_add_text(IPM_TEXT, IPM_TEXT_ALLOCATION, facts[fact] ? facts[fact] : "")) break;
}

void ipm_scheduler_describe(struct ipm_rank *rank) {
  ipm_copy_text(rank->scheduler_job, sizeof rank->scheduler_job,
                FIRST_SET("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID", "JOB_ID"));
  ipm_store_add_text(IPM_TEXT, IPM_TEXT_ACCOUNT, FIRST_SET("SLURM_JOB_ACCOUNT", "PBS_ACCOUNT", "LSB_PROJECT_NAME"));
  if (getenv("SLURM_JOB_ID")) describe_allocation();
}
