/* Memory that does not come from malloc, so that a signal handler or the lock's holder may ask for it. */
#pragma once

#include <stddef.h>

/* Zeroed pages that cost memory only once touched, or NULL. */
void *ipm_pages(size_t bytes);

/* The same, in the place of whatever is mapped at that address. */
void *ipm_pages_at(void *address, size_t bytes);

/* Zeroed bytes that are never freed, or NULL. Needs the lock. */
void *ipm_allocate(size_t bytes);
