#include "modules/mpi/backend/file_io.h"

#include <stdlib.h>

static struct ipm_handles open_files, split_accesses;

uint32_t file_of(MPI_File file) {
  struct ipm_slot *slot = ipm_handles_find(&open_files, KEY(file));
  return slot ? slot->number : 0;
}

/* The path that POSIX calls on the same file have. ROMIO takes a prefix such as "lustre:" before it. */
static const char *full_path(const char *name, char path[PATH_MAX]) {
  const char *colon = strchr(name, ':');
  return realpath(name, path) || (colon && realpath(colon + 1, path)) ? path : name;
}

void name_file(struct ipm_call *call, int error, const char *name, const MPI_File *opened) {
  IPM_KEEP_ERRNO();
  ipm_mpi_has_files = true;
  struct ipm_slot *slot = error == MPI_SUCCESS ? ipm_handles_hold(&open_files, KEY(*opened), true) : NULL;
  if (!slot) return;
  slot->number = ipm_file_with_path(full_path(name, call->thread->path));
  ipm_call_set_object(call, slot->number);
  ipm_slot_name(slot, KEY(*opened));
}

void close_file(struct ipm_call *call, const MPI_File *file) {
  struct ipm_slot *slot = file ? ipm_handles_find(&open_files, KEY(*file)) : NULL;
  if (!slot) return;
  ipm_call_set_object(call, slot->number);
  ipm_slot_name(slot, IPM_SLOT_FREE);
}

void end_file_access(struct ipm_call *call, const MPI_Status *status, uint64_t asked_for) {
  call->bytes = bytes_moved(status, asked_for);
}

void post_file_access(struct ipm_call *call, MPI_Request request, uint64_t asked_for) {
  if (asked_for) post(&known_requests, KEY(request), call, POSTED_FILE_ACCESS, asked_for);
}

void begin_split_access(struct ipm_call *call, MPI_File file, uint64_t asked_for) {
  post(&split_accesses, KEY(file), call, POSTED_FILE_ACCESS, asked_for);
}

void end_split_access(struct ipm_call *call, MPI_File file, const MPI_Status *status) {
  struct ipm_slot *slot = ipm_handles_find(&split_accesses, KEY(file));
  if (slot) complete_request_slowly(&call->thread->table, slot, KEY(file), status);
}
