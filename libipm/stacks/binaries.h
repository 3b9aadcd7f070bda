/* The loaded files that return addresses lie in. */
#pragma once

#include <link.h>

#include "store/records.h"

/* What a loaded file is to the profile. */
enum ipm_owner {
  IPM_OWNER_PROGRAM,
  IPM_OWNER_LIBRARY,
  IPM_OWNER_INTERPRETER,  /* the frames above say nothing of the script */
  IPM_OWNER_RUNTIME,      /* of C, C++ or Fortran */
  IPM_OWNER_BINDING,      /* passes another language's calls on to a wrapped library */
  IPM_OWNER_TOOL,         /* another profiler between IPM and a wrapped library, such as Darshan */
  IPM_OWNER_WRAPPED,      /* a library whose calls IPM wraps, such as libmpi */
  IPM_OWNER_WRAPPED_PART, /* its plug-ins and transports, and IPM itself */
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

/* Both help to classify a file. The first gives IPM_OWNER_LIBRARY for one that is not listed. */
enum ipm_owner ipm_owner_by_name(const struct dl_phdr_info *file, const struct ipm_known_file *known, size_t count);
bool ipm_file_holds(const struct dl_phdr_info *file, uintptr_t address);

enum { IPM_MAX_BINARIES = 1024 };

struct ipm_place {
  enum ipm_owner owner;
  uint32_t binary;             /* IPM_MAX_BINARIES if it has no record */
  const uint8_t *unwind_index; /* .eh_frame_hdr, or NULL */
};

typedef enum ipm_owner ipm_classifier(const struct dl_phdr_info *file);

/* Records the program as binary 0, and gives the range of its code. `classify` knows the wrapped libraries. */
bool ipm_binaries_start(ipm_classifier *classify, uintptr_t *base, uintptr_t *bytes);

/* False if no loaded file holds the address. Asks the loader, so the lock must not be held. */
bool ipm_binaries_locate(uintptr_t address, struct ipm_place *place);

const struct ipm_binary *ipm_binary_with_id(uint32_t id);
