/* Records for calls that wait for their size. Each belongs to no table, and is used again and again.
 *
 * The first ones lie in the store, so that a dead rank's spool has them. Further ones lie in private memory, or they
 * would take the room that rows need. */
#pragma once

#include "store/row_table.h"

/* NULL without memory. */
IPM_EXPORT IPM_SLOW_PATH struct ipm_row *ipm_table_new_request(struct ipm_table *table);

/* Moves the calls that still wait in private records to rows, since no reader of the store would see them. */
void ipm_request_records_count_private(struct ipm_table *table);
