/* Whether a store's header, and each record by itself, can be read safely. */
#pragma once

#include "store/records.h"

extern const char ipm_damaged[], ipm_cut_short[];

/* NULL, or what is wrong. */
const char *ipm_header_fault(const struct ipm_store_header *header, size_t bytes);

/* The record's cells must lie within the store. A type that this release does not know is sound. */
bool ipm_record_is_sound(const struct ipm_head *head, unsigned type);

/* Whether the text may name an XML element or attribute. */
bool ipm_is_identifier(const char *text);
