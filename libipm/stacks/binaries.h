/* The loaded files that return addresses lie in. */
#pragma once

#include "elf/files.h"
#include "store/records.h"

/* What a loaded file is to the profile. */
enum ipm_owner {
  IPM_OWNER_PROGRAM,
  IPM_OWNER_LIBRARY,
  IPM_OWNER_INTERPRETER,  /* or a part of it; see scripts.h */
  IPM_OWNER_RUNTIME,      /* of C, C++ or Fortran */
  IPM_OWNER_BINDING,      /* passes another language's calls on to a wrapped library */
  IPM_OWNER_TOOL,         /* another profiler between IPM and a wrapped library, such as Darshan */
  IPM_OWNER_WRAPPED,      /* a library whose calls IPM wraps, such as libmpi */
  IPM_OWNER_WRAPPED_PART, /* its plug-ins and transports, the threads of aio, and IPM itself */
};

static inline bool ipm_owner_is_wrapped(enum ipm_owner owner) {
  return owner == IPM_OWNER_WRAPPED || owner == IPM_OWNER_WRAPPED_PART;
}

/* Whether a site lists its frames. */
static inline bool ipm_owner_is_shown(enum ipm_owner owner) {
  return owner == IPM_OWNER_PROGRAM || owner == IPM_OWNER_LIBRARY || owner == IPM_OWNER_INTERPRETER;
}

/* The files whose names start so. The text is held in place, since a pointer would need relocating. */
struct ipm_known_file {
  char prefix[15];
  uint8_t owner;
};

/* Helps to classify a file. IPM_OWNER_LIBRARY for one that is not listed. */
enum ipm_owner ipm_owner_by_name(const char *path, const struct ipm_known_file *known, size_t count);

enum { IPM_MAX_BINARIES = 1024 };

struct ipm_place {
  struct ipm_file file; /* with no entry for code that was made at run time */
  enum ipm_owner owner;
  uint32_t binary;               /* IPM_MAX_BINARIES if there was no room for its record */
  uintptr_t unwind_index;        /* .eh_frame_hdr, or 0 */
  struct ipm_span lasting_rules; /* the segment that holds it, if the file is never unloaded */
};

typedef enum ipm_owner ipm_classifier(const struct ipm_file *file, const char *path);

/* Records the program as binary 0, and gives the range of its code. `classify` knows the wrapped libraries. */
bool ipm_binaries_start(ipm_classifier *classify, uintptr_t *base, uintptr_t *bytes);

/* What holds the address. It is kept for the next look-up, unless the file may be on its way out. Needs the lock. */
struct ipm_place ipm_binaries_locate(uintptr_t address, bool may_keep);

/* Forgets the places of all but the lasting files. Needs the lock. */
void ipm_binaries_forget(void);

/* Changes whenever places are forgotten. */
uint64_t ipm_binaries_generation(void);

/* From now on every file gets a record, not only those that sites show. Needs the lock. */
void ipm_binaries_name_all(void);

const struct ipm_binary *ipm_binary_with_id(uint32_t id);
enum ipm_owner ipm_binary_owner(uint32_t id);
