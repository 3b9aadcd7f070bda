#include "profile/rank_list.h"

#include <stdio.h>

static void write_run(struct ipm_rank_list *list) {
  char run[32];
  size_t shown = strlen(list->shown);
  if (list->first == list->end) return;
  snprintf(run, sizeof run, list->end - list->first > 1 ? "%s%d-%d" : "%s%d", shown ? "," : "", list->first,
           list->end - 1);
  if (!shown) ipm_xml_raw(list->xml, "<absent ranks=\"");
  ipm_xml_raw(list->xml, run);
  if (shown + 2 * sizeof run < sizeof list->shown)
    stpcpy(list->shown + shown, run);
  else if (list->shown[shown - 1] != '.')
    stpcpy(list->shown + shown, ",...");
}

void ipm_rank_list_add(struct ipm_rank_list *list, int first, int end) {
  if (first >= end) return;
  if (first != list->end) {
    write_run(list);
    list->first = first;
  }
  list->end = end;
}

bool ipm_rank_list_end(struct ipm_rank_list *list) {
  write_run(list);
  if (list->shown[0]) IPM_TAG(list->xml, "\"", "/>\n", TEXT("why", list->why));
  return list->shown[0];
}
