/* The rank's store: one mapping that holds all records and keeps its address. A signal handler may add to it. */
#pragma once

#include "base/lock.h"
#include "store/records.h"

extern struct ipm_store_header *ipm_store;
extern struct ipm_rank *ipm_this_rank;
extern size_t ipm_store_capacity;

/* Returns the rows that the tables may have: fewer than asked where memory is short. It cannot fail, since the other
 * ranks would wait for ever for one that gave up. */
size_t ipm_store_open(size_t table_rows);

/* As the store fills, it refuses these in turn, so that the counts of the whole run are the last to go. */
enum ipm_worth { IPM_DETAIL, IPM_REGION_TOTALS, IPM_RUN_TOTALS, IPM_CALL_TOTALS };
bool ipm_store_has_room_for(enum ipm_worth worth);

/* A zeroed record that readers skip until it is published, or NULL. Both need the lock. A record counts as detail; of
 * a cell, the caller knows the worth. */
void *ipm_store_append(size_t bytes, uint32_t id);
void *ipm_store_append_cell(uint32_t id);

void ipm_store_publish(struct ipm_head *head, enum ipm_record_type type);

/* Lets the block change the rank's record. */
#define IPM_CHANGING_RANK() \
  IPM_LOCKED();             \
  IPM_CHANGING(&ipm_this_rank->head)

/* Appends and publishes a copy of a record, less its head. NULL without memory. */
void *ipm_store_add(enum ipm_record_type type, uint32_t id, const void *record, size_t bytes);
const struct ipm_text *ipm_store_add_text(enum ipm_record_type type, uint32_t id, const char *text);

/* A copy that no thread changes any more, or NULL without memory. It is `used_bytes` long, and goes with munmap. */
struct ipm_store_header *ipm_store_copy(void);

IPM_EXPORT void ipm_note_loss(enum ipm_loss loss);
