/* The MPI module: which files are MPI's, and which calls are the program's rather than MPI's own. */
#include "loader/bind.h"
#include "modules/mpi/interface.h"
#include "runtime/modules.h"

atomic_bool ipm_mpi_has_files;

static const struct ipm_known_file known_files[] = {
    {"libmpifort", IPM_OWNER_BINDING},       {"libmpichfort", IPM_OWNER_BINDING},
    {"libmpi_mpifh", IPM_OWNER_BINDING},     {"libmpi_usempi", IPM_OWNER_BINDING},
    {"libmpi_cxx.", IPM_OWNER_RUNTIME},      {"libmpicxx", IPM_OWNER_RUNTIME},
    {"libmpichcxx", IPM_OWNER_RUNTIME},      {"libmpi.", IPM_OWNER_WRAPPED_PART},
    {"mca_", IPM_OWNER_WRAPPED_PART},        {"libmca_", IPM_OWNER_WRAPPED_PART},
    {"libopen-pal", IPM_OWNER_WRAPPED_PART}, {"libopen-rte", IPM_OWNER_WRAPPED_PART},
    {"libpmix", IPM_OWNER_WRAPPED_PART},     {"libucs", IPM_OWNER_WRAPPED_PART},
    {"libuct", IPM_OWNER_WRAPPED_PART},      {"libucp", IPM_OWNER_WRAPPED_PART},
    {"libfabric", IPM_OWNER_WRAPPED_PART},
};

/* Any other file than MPI's that holds the next PMPI_Init is a tool that stands between. */
static enum ipm_owner classify(const struct ipm_file *file, const char *path) {
  const struct ipm_binding *mpi = ipm_binding();
  if (mpi && ipm_mpi_holds(mpi, (ipm_function)file->start)) return IPM_OWNER_WRAPPED;
  if (mpi && ipm_file_holds(file, (uintptr_t)mpi->real[IPM_FUNCTION_MPI_Init])) return IPM_OWNER_TOOL;
  if (strstr(path, "/mpi4py/")) return IPM_OWNER_INTERPRETER;
  return ipm_owner_by_name(path, known_files, IPM_LENGTH(known_files));
}

/* Once it has files, MPI also works on them in a Wait, in its plug-ins, and when it frees its keys at the end. */
static bool may_be_work_on_files(const struct ipm_indirect_call *call) {
  if (call->outer->file_access) return true;
  return ipm_mpi_has_files &&
         (call->outer->traits >> IPM_TRAIT_COMPLETES_REQUESTS & 1 || call->origin.owner == IPM_OWNER_WRAPPED_PART ||
          call->id == IPM_CALL_MPI_Type_free_keyval);
}

/* A callback that ends in `return MPI_x(...)` jumps there, so its call returns into MPI. Only the name gives it away:
 * MPI calls itself by PMPI_ names, except where it works on files. */
static bool is_tail_call_of_callback(const struct ipm_indirect_call *call) {
  return call->outer && ipm_last_pmpi_caller != call->address && !may_be_work_on_files(call);
}

/* The binding of a call is named after it, as mpi_comm_size_f08_ is. */
static bool is_for_the_binding_itself(const struct ipm_indirect_call *call) {
  return ipm_call_has(call->id, IPM_TRAIT_BINDING_HELPER) &&
         !ipm_function_name_contains(call->address, ipm_call_table[call->id].name + strlen("MPI_"));
}

static enum ipm_verdict judge(const struct ipm_indirect_call *call) {
  switch (call->origin.owner) {
    case IPM_OWNER_WRAPPED:
    case IPM_OWNER_WRAPPED_PART:
      return is_tail_call_of_callback(call) ? IPM_THE_PROGRAMS : IPM_NOT_THE_PROGRAMS;
    case IPM_OWNER_TOOL: /* outside a call, it is passing one of the program's on */
      return call->outer ? IPM_NOT_THE_PROGRAMS : IPM_THE_PROGRAMS;
    case IPM_OWNER_BINDING:
      return is_for_the_binding_itself(call) ? IPM_THE_BINDINGS : IPM_THE_PROGRAMS;
    default:
      return IPM_THE_PROGRAMS;
  }
}

static void count_outstanding_requests(void) {
  struct ipm_thread *thread = ipm_thread_self();
  if (thread) ipm_request_records_count_private(&thread->table);
}

IPM_MODULE(.on[IPM_STOP] = count_outstanding_requests, .classify = classify, .family = IPM_FAMILY_MPI, .judge = judge);
