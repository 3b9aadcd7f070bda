#include "launcher/launcher.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "launcher/node.h"
#include "launcher/protocol.h"

bool ipm_launcher_signs_in;
struct ipm_protocol ipm_pmi, ipm_pmix;

void ipm_launcher_listen(bool signs_in) {
  ipm_launcher_signs_in = signs_in;
  if (ipm_pmi.has_signed_in && ipm_pmi.job[0]) ipm_node_sign_in(ipm_pmi.job, ipm_pmi.own_rank); /* after a session */
}

void ipm_launcher_stop_listening(void) { ipm_node_sign_out(); }

/* MPICH 5 may have no barrier of all ranks. Those of a node meet in shared memory. Under a launcher that shows a key at
 * once, one of them then meets the other nodes', in a barrier that spreads the whole node's keys. Under any other, only
 * a job on one node does without the barrier. */
static ipm_presence *presence_without_barrier(const char *mpi_library) {
  char version[8] = "";
  sscanf(mpi_library, "MPICH Version: %7[0-9]", version);
  if (strcmp(version, "5") != 0 || !ipm_pmi.has_signed_in) return NULL;
  if (ipm_pmi.has_signed_in(ipm_pmi.own_rank)) return ipm_pmi.has_signed_in;
  return ipm_node_has_signed_in(ipm_pmi.own_rank) ? ipm_node_has_signed_in : NULL;
}

ipm_presence *ipm_launcher_presence(int own_rank, const char *mpi_library) {
  const struct ipm_protocol *protocol = ipm_pmix.has_barrier ? &ipm_pmix : &ipm_pmi;
  if (protocol->own_rank != own_rank) return NULL;
  return protocol->has_barrier ? protocol->has_signed_in : presence_without_barrier(mpi_library);
}

static uint64_t with_variable(uint64_t hash, const char *name) {
  const char *value = getenv(name);
  return value ? ipm_hash_bytes(hash, value, strlen(value)) : hash;
}

/* Only variables that a launcher itself gives to every rank will do: the user's may not reach all nodes. */
uint64_t ipm_launcher_job_hash(void) {
  static const char names[][16] = {"PMIX_NAMESPACE", "PMI_JOBID", "PALS_APID", "ALPS_APP_ID", "FLUX_JOB_ID"};
  uint64_t hash = ipm_pmi.job[0] ? ipm_hash_bytes(0, ipm_pmi.job, strlen(ipm_pmi.job)) : 0;
  for (size_t at = 0; !hash && at < IPM_LENGTH(names); at++) hash = with_variable(0, names[at]);
  if (!hash && getenv("SLURM_STEP_ID")) hash = with_variable(with_variable(0, "SLURM_JOB_ID"), "SLURM_STEP_ID");
  /* Open MPI 4 and Intel MPI take their short names from a process id, which soon comes again. */
  return hash ? with_variable(with_variable(hash, "OMPI_MCA_orte_precondition_transports"), "I_MPI_HYDRA_UUID") : 0;
}
