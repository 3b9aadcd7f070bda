#include "modules/mpi/pcontrol.h"

#include <strings.h>

#include "base/peek.h"
#include "base/settings.h"
#include "runtime/call.h"
#include "runtime/life_cycle.h"
#include "runtime/region_tree.h"
#include "runtime/regions.h"

struct label {
  size_t length;                /* 0 if it is none */
  char text[IPM_MAX_LABEL + 2]; /* room to show that it was too long */
};

static bool looks_like_text(const struct label *label) {
  size_t controls = 0;
  for (size_t at = 0; at < label->length; at++) {
    unsigned char byte = label->text[at];
    controls += (byte < ' ' && byte != '\t' && byte != '\n') || byte == 0x7f || byte >= 0xf8;
  }
  return controls * 4 < label->length;
}

__attribute__((no_sanitize("address", "thread"))) static struct label read_label(struct ipm_maybe_label argument) {
  struct label label = {0};
  size_t room = argument.longest && argument.longest <= IPM_MAX_LABEL ? argument.longest : IPM_MAX_LABEL + 1;
  for (; label.length < room; label.length++) {
    uintptr_t at = (uintptr_t)argument.text + label.length;
    if ((label.length == 0 || at % IPM_SMALLEST_PAGE == 0) && !ipm_page_is_readable(at)) return (struct label){0};
    label.text[label.length] = *(const volatile char *)at;
    if (!label.text[label.length]) break;
  }
  while (argument.longest && label.length && label.text[label.length - 1] == ' ') label.text[--label.length] = '\0';
  return looks_like_text(&label) ? label : (struct label){0};
}

static bool is_word(const struct label *label, const char *word) { return strcasecmp(label->text, word) == 0; }

/* mpi_f08 and mpi4py have no way to pass a label. */
static bool may_have_label(int level, const struct ipm_caller *caller) {
  if (level < -1 || level > 1 || !ipm_is_active(ipm_state())) return false;
  enum ipm_owner owner =
      ipm_address_is_in_program(caller->address) ? IPM_OWNER_PROGRAM : ipm_frame_at(caller->address).owner;
  return owner != IPM_OWNER_BINDING && owner != IPM_OWNER_INTERPRETER;
}

/* The call itself belongs to the enclosing region. */
void ipm_pcontrol_obey(int level, const struct ipm_maybe_label arguments[2], struct ipm_caller caller) {
  IPM_KEEP_ERRNO();
  ipm_life_prepare();
  bool resumed = level == 1 && ipm_life_resume();
  struct label label = {0};
  if (!resumed && may_have_label(level, &caller)) label = read_label(arguments[0]);
  if (level == 0 && (is_word(&label, "enter") || is_word(&label, "exit"))) {
    level = is_word(&label, "enter") ? 1 : -1;
    label = read_label(arguments[1]);
  }
  bool as_ipm2 = ipm_settings()->pcontrol_as_ipm2;
  if (level == -1 && (as_ipm2 || !label.length))
    ipm_region_leave_unnamed();
  else if (level == -1)
    ipm_region_leave(label.text, label.length);
  ipm_call_count(IPM_CALL_MPI_Pcontrol, caller);
  if (level == 1) ipm_region_enter(label.text, label.length);
  if (level == 0 && !as_ipm2) ipm_life_pause();
}
