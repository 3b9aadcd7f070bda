/* A sign-in that only the ranks of one node can see: a shared lock on one byte of the folder of shared memory. It needs
 * no file, never waits, and goes with its process. */
#pragma once

#include <stdbool.h>

void ipm_node_sign_in(const char *job, int rank);
void ipm_node_sign_out(void);

/* False for all ranks unless this one is signed in. */
bool ipm_node_has_signed_in(int rank);
