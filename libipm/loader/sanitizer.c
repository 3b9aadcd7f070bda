/* A program built with gcc's -fsanitize=address refuses to start behind a preloaded library, lest that hide its
 * malloc. This one does not. The program's own definition, and ASAN_OPTIONS, still come first. */
#include "base/base.h"

IPM_EXPORT const char *__asan_default_options(void);

__attribute__((no_sanitize("address"))) const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }
