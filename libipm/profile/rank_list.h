/* Writes an <absent> element, which names ranks that have no task. */
#pragma once

#include "profile/xml.h"

/* Starts zeroed, but for its first two members. */
struct ipm_rank_list {
  struct ipm_xml *xml;
  const char *why;
  int first, end;
  char shown[160]; /* as much of the list as a message should hold */
};

/* Adds the ranks from `first` up to `end`, which lie above all earlier ones. */
void ipm_rank_list_add(struct ipm_rank_list *list, int first, int end);

/* False if the list is empty, and so has left no element. */
bool ipm_rank_list_end(struct ipm_rank_list *list);
