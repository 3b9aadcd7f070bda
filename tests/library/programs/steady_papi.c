/* A stand-in for libpapi, since few test machines count flops. Each reading adds a billion for PAPI_DP_OPS, and
 * three billion for any other event. */
#include <string.h>

static long long steps[8], readings;
static int events;

int PAPI_library_init(int version) { return version; }
int PAPI_is_initialized(void) { return 0; }
int PAPI_create_eventset(int *set) { return *set = 0; }
int PAPI_start(int set) { return set; }
const char *PAPI_strerror(int error) { return error ? "error" : ""; }

int PAPI_add_named_event(int set, const char *name) {
  steps[events++] = strcmp(name, "PAPI_DP_OPS") == 0 ? 1000000000LL : 3000000000LL;
  return set;
}

int PAPI_read(int set, long long *values) {
  readings++;
  for (int event = 0; event < events; event++) values[event] = readings * steps[event];
  return set;
}
