#include "modules/sampling/script.h"

#include "stacks/scripts.h"

static bool is_interpreters(uint64_t frame) {
  unsigned tag = ipm_frame_tag_in(frame);
  return tag < IPM_FRAME_SCRIPT && ipm_owner_runs_scripts(ipm_binary_owner(tag & IPM_FRAME_ID_MASK));
}

/* Where the script's frames belong among the callers: also after a gap, behind which the interpreter may lie. */
static size_t place_of_script(const struct ipm_sample *sample) {
  for (size_t at = 0; at < sample->depth; at++) {
    if (is_interpreters(sample->callers[at])) return at;
    if (ipm_frame_tag_in(sample->callers[at]) == IPM_FRAME_GAP) return at + 1;
  }
  return IPM_SAMPLE_DEPTH;
}

static bool has_call_before(const struct ipm_sample *sample, size_t end) {
  for (size_t at = 0; at < end; at++)
    if (sample->callers[at] == sample->call) return true;
  return false;
}

void ipm_sample_put_in_script(struct ipm_sample *sample) {
  const struct ipm_interpreter *interpreter = ipm_interpreter;
  if (!interpreter) return;
  bool is_running = is_interpreters(sample->function);
  size_t at = is_running ? 0 : place_of_script(sample);
  if (at + 2 >= IPM_SAMPLE_DEPTH) return;
  uint64_t *frames = &sample->callers[at];
  size_t count = interpreter->list_for_sample(frames, IPM_SAMPLE_DEPTH - at - 1);
  if (!count) return;
  if (is_running) {
    sample->function = frames[0];
    sample->detail = 0;
    memmove(frames, frames + 1, --count * sizeof *frames);
  }
  if (sample->call && !has_call_before(sample, at)) { /* the call has called the script back */
    memmove(frames + 1, frames, count++ * sizeof *frames);
    frames[0] = sample->call;
  }
  sample->depth = at + count;
}
