/* Counts the job's hosts. */
#pragma once

#include "collect/tree.h"

/* Collective over the tree. */
int ipm_count_hosts(struct ipm_tree *tree, const char *own_host);
