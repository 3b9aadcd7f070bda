/* The PAPI module: hardware counters of the main thread. PAPI is loaded only if IPM_HPM asks for some. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <strings.h>

#include "base/messages.h"
#include "base/settings.h"
#include "runtime/life_cycle.h"
#include "runtime/modules.h"
#include "runtime/usage.h"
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
static int event_count, place_of_event[IPM_MAX_COUNTERS]; /* among the counters of all modules */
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

struct events {
  int count;
  char names[IPM_MAX_COUNTERS][64], trouble[1024];
};

static void add_event(struct events *events, char *name) {
  if (strncasecmp(name, "PAPI_", strlen("PAPI_")) == 0) ipm_to_capitals(name);
  int error = events->count < IPM_MAX_COUNTERS ? papi.add_named_event(event_set, name) : 0;
  size_t used = strlen(events->trouble);
  if (error || events->count == IPM_MAX_COUNTERS)
    snprintf(events->trouble + used, sizeof events->trouble - used, "%s%s is not counted (%s)", used ? "; " : "", name,
             error ? papi.strerror(error) : "too many events");
  else
    stpcpy(events->names[events->count++], name);
}

/* Starts those of the listed events that work. Returns why none could, or NULL. */
static const char *start_events(const char *list, struct events *events) {
  if (!load_papi()) return "libpapi.so was not found";
  if (program_uses_papi()) return "the program uses PAPI itself";
  if (!initialise_papi() || papi.create_eventset(&event_set) != 0) return "PAPI did not start";
  for (size_t length; *(list += strspn(list, ", \t")); list += length) {
    char name[sizeof *events->names];
    length = strcspn(list, ", \t");
    ipm_copy_text(name, length < sizeof name ? length + 1 : sizeof name, list);
    add_event(events, name);
  }
  int error = events->count ? papi.start(event_set) : 0;
  return error ? papi.strerror(error) : NULL;
}

static void start(void) {
  if (!ipm_settings()->hpm[0]) return;
  struct events events = {0};
  const char *cause = start_events(ipm_settings()->hpm, &events);
  counted_thread = pthread_self();
  for (; !cause && event_count < events.count; event_count++)
    place_of_event[event_count] = ipm_counter_add(events.names[event_count]);
  if (ipm_life_leads() && cause) ipm_warn("IPM_HPM: no counters, since %s", cause);
  if (ipm_life_leads() && !cause && events.trouble[0]) ipm_warn("IPM_HPM: %s", events.trouble);
}

static void read_counters(uint64_t values[IPM_MAX_COUNTERS]) {
  long long read[IPM_MAX_COUNTERS];
  if (!event_count || !pthread_equal(counted_thread, pthread_self()) || papi.read(event_set, read) != 0) return;
  for (int event = 0; event < event_count; event++)
    if (place_of_event[event] >= 0) values[place_of_event[event]] = read[event];
}

IPM_MODULE(.on[IPM_START] = start, .read_counters = read_counters);
