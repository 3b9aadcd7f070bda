#include "modules/papi/counters.h"

#include <ctype.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <strings.h>

#include "store/store.h"

/* These few calls are the same in PAPI 5 to 7, so neither its header nor its library is needed to build. */
static struct {
  int (*library_init)(int version);
  int (*is_initialized)(void);
  int (*create_eventset)(int *set);
  int (*add_named_event)(int set, const char *name);
  int (*start)(int set);
  int (*read)(int set, long long *values);
  char *(*strerror)(int error);
} papi;

static int event_set = -1;
static bool counting;
static pthread_t counted_thread;

#define LOOK_UP(library, name) (*(void **)&papi.name = dlsym(library, "PAPI_" #name))

static bool load_papi(void) {
  static const char names[][16] = {"libpapi.so",     "libpapi.so.7.2", "libpapi.so.7.1",
                                   "libpapi.so.7.0", "libpapi.so.6.0", "libpapi.so.5"};
  void *library = NULL;
  for (size_t at = 0; !library && at < IPM_LENGTH(names); at++) library = dlopen(names[at], RTLD_NOW | RTLD_LOCAL);
  dlerror();
  return library && LOOK_UP(library, library_init) && LOOK_UP(library, is_initialized) &&
         LOOK_UP(library, create_eventset) && LOOK_UP(library, add_named_event) && LOOK_UP(library, start) &&
         LOOK_UP(library, read) && LOOK_UP(library, strerror);
}

/* PAPI accepts only its own version number, and has no call that tells it. */
static bool initialise_papi(void) {
  for (int major = 5; major <= 9; major++)
    for (int minor = 0; minor <= 9; minor++) {
      int version = major << 24 | minor << 16;
      if (papi.library_init(version) == version) return true;
    }
  return false;
}

/* A program that uses PAPI itself could not start its own counters beside ours. */
static bool program_uses_papi(void) {
  bool linked = dlsym(RTLD_DEFAULT, "PAPI_library_init") != NULL;
  dlerror();
  return linked || papi.is_initialized();
}

static int add_events(const char *events, char *trouble, size_t room) {
  int count = 0;
  for (size_t length; *(events += strspn(events, ", \t")); events += length) {
    char name[sizeof *ipm_this_rank->counter_names];
    length = strcspn(events, ", \t");
    ipm_copy_text(name, length < sizeof name ? length + 1 : sizeof name, events);
    if (strncasecmp(name, "PAPI_", strlen("PAPI_")) == 0)
      for (char *letter = name; *letter; letter++) *letter = (char)toupper((unsigned char)*letter);
    int error = count < IPM_MAX_COUNTERS ? papi.add_named_event(event_set, name) : 0;
    size_t used = strlen(trouble);
    if (error || count == IPM_MAX_COUNTERS)
      snprintf(trouble + used, room - used, "%s%s is not counted (%s)", used ? "; " : "", name,
               error ? papi.strerror(error) : "too many events");
    else
      memcpy(ipm_this_rank->counter_names[count++], name, strlen(name));
  }
  return count;
}

void ipm_counters_start(const char *events, char *trouble, size_t room) {
  const char *cause = NULL;
  trouble[0] = '\0';
  if (!load_papi()) {
    cause = "libpapi.so was not found";
  } else if (program_uses_papi()) {
    cause = "the program uses PAPI itself";
  } else if (!initialise_papi() || papi.create_eventset(&event_set) != 0) {
    cause = "PAPI did not start";
  } else if (add_events(events, trouble, room)) {
    int error = papi.start(event_set);
    if (error) cause = papi.strerror(error);
    counted_thread = pthread_self();
    counting = !error;
  }
  if (!counting) memset(ipm_this_rank->counter_names, 0, sizeof ipm_this_rank->counter_names);
  if (cause) snprintf(trouble, room, "no counters, since %s", cause);
}

void ipm_counters_read(uint64_t values[IPM_MAX_COUNTERS]) {
  long long read[IPM_MAX_COUNTERS] = {0};
  if (counting && pthread_equal(counted_thread, pthread_self()) && papi.read(event_set, read) == 0)
    memcpy(values, read, sizeof read);
}
