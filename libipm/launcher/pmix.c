/* PMIx, through the very copy of its library that MPI uses: a second PMIx_Init would make Open MPI's start fail. So
 * this stands in front of the calls by which MPI commits and spreads its keys. The layouts are those of the standard's
 * ABI. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "launcher/protocol.h"
#include "loader/next.h"
#include "loader/symbols.h"
#include "runtime/call.h"

enum { UNDEFINED = 0, BOOLEAN = 1, SCOPE_GLOBAL = 3, NOT_SUPPORTED = -47 };
#define ALL_RANKS (UINT32_MAX - 1)

struct process {
  char space[256];
  uint32_t rank;
};

struct value {
  uint16_t type;
  union {
    bool flag;
    uint64_t room[3];
  } data;
};

struct info {
  char key[512];
  uint32_t flags;
  struct value value;
};

typedef int put_function(uint8_t scope, const char *key, struct value *value);
typedef int get_function(const struct process *owner, const char *key, const struct info *infos, size_t count,
                         struct value **value);

static get_function *get;
static struct process self;

/* What the file that holds that address, or one that it depends on, defines. */
static void *defined_near(const void *address, const char *name) {
  void *file = ipm_open_file_holding(address);
  void *definition = file ? ipm_dlsym(file, name) : NULL;
  if (file) dlclose(file);
  return definition;
}

/* A process may hold several copies of PMIx, so this follows the loader's own order for the caller. */
static void *real_function(const char *name, const void *caller) {
  IPM_KEEP_ERRNO();
  void *function = ipm_dlsym(RTLD_NEXT, name);
  if (!function) function = defined_near(caller, name);
  return function ? function : ipm_next_definition(name);
}

static void *beside(void *commit, const char *prefix, const char *name) {
  char full_name[64];
  snprintf(full_name, sizeof full_name, "%s%s", prefix, name);
  return defined_near(commit, full_name);
}

static bool has_signed_in(int rank) {
  struct process other = self;
  struct value *found = NULL;
  other.rank = rank;
  bool is_found = get(&other, IPM_LAUNCHER_KEY, &(struct info){"pmix.optional", 0, {BOOLEAN, {true}}}, 1, &found) == 0;
  free(found);
  return is_found;
}

static void before_commit(void *commit, const char *prefix) {
  const char *space = getenv("PMIX_NAMESPACE"), *rank = getenv("PMIX_RANK");
  if (!ipm_thread_is_starting_mpi || !ipm_launcher_signs_in || ipm_pmix.has_signed_in || !space || !rank) return;
  put_function *put = beside(commit, prefix, "PMIx_Put");
  get = beside(commit, prefix, "PMIx_Get");
  if (!put || !get || put(SCOPE_GLOBAL, IPM_LAUNCHER_KEY, &(struct value){BOOLEAN, {true}}) != 0) return;
  ipm_copy_text(self.space, sizeof self.space, space);
  ipm_pmix.own_rank = (int)strtol(rank, NULL, 10);
  ipm_pmix.has_signed_in = has_signed_in;
}

/* After a fence that does not collect data, the ranks of other nodes would all seem absent. */
static void before_fence(const struct process *members, size_t member_count, const struct info *infos, size_t count) {
  bool is_of_job = !members || !member_count || (member_count == 1 && members->rank == ALL_RANKS);
  if (!ipm_thread_is_starting_mpi || !ipm_pmix.has_signed_in || !is_of_job) return;
  for (const struct info *info = infos; info && info < infos + count; info++)
    if (strcmp(info->key, "pmix.collect") == 0 && (info->value.type == UNDEFINED || info->value.data.flag))
      ipm_pmix.has_barrier = true;
}

/* The name gets a hidden version, as the trampolines' do, so that dlsym and the linker pass it over. */
#define STAND_BEFORE(name, parameters, arguments, action)                                        \
  IPM_EXPORT int ipm_trampoline_##name parameters;                                               \
  __asm__(".symver ipm_trampoline_" #name ", " #name "@IPM");                                    \
  int ipm_trampoline_##name parameters {                                                         \
    __typeof__(ipm_trampoline_##name) *real = real_function(#name, __builtin_return_address(0)); \
    if (!real) return NOT_SUPPORTED;                                                             \
    action;                                                                                      \
    return real arguments; /* NOLINT(bugprone-macro-parentheses) */                              \
  }

#define FENCE const struct process *members, size_t member_count, const struct info *infos, size_t count
#define STAND_BEFORE_PMIX(prefix)                                                  \
  STAND_BEFORE(prefix##PMIx_Commit, (void), (), before_commit(real, #prefix))      \
  STAND_BEFORE(prefix##PMIx_Fence, (FENCE), (members, member_count, infos, count), \
               before_fence(members, member_count, infos, count))                  \
  STAND_BEFORE(prefix##PMIx_Fence_nb, (FENCE, void *callback, void *data),         \
               (members, member_count, infos, count, callback, data),              \
               before_fence(members, member_count, infos, count))

STAND_BEFORE_PMIX()
STAND_BEFORE_PMIX(OPAL_MCA_PMIX3X_) /* the copy that Open MPI 4 may bring */
