/* The banner that the job's first rank prints at the end. */
#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "base/messages.h"
#include "profile/write.h"

#define RULE "########################################################################"

__attribute__((format(printf, 2, 3))) static void line(FILE *text, const char *format, ...) {
  char content[4096 + 128];
  va_list arguments;
  va_start(arguments, format);
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), programs = uselocale(plain); /* which may have a decimal comma */
  vsnprintf(content, sizeof content, format, arguments);
  uselocale(programs);
  if (plain) freelocale(plain);
  va_end(arguments);
  for (char *at = content; (at = strchr(at, '\n'));) *at = ' ';
  fprintf(text, "#%s\n", content);
}

static double share_of_wall(const struct ipm_summary *summary, double seconds) {
  double wall = summary->figures[IPM_FIGURE_WALL].sum;
  return wall > 0 ? 100 * seconds / wall : 0;
}

static void describe_job(FILE *text, const struct ipm_summary *summary, const struct ipm_snapshot *first) {
  const struct ipm_spread *figures = summary->figures;
  const struct ipm_rank *rank = first->rank;
  double wall = figures[IPM_FIGURE_WALL].most.value;
  char start[64] = "";
  struct tm fields;
  if (localtime_r(&(time_t){(time_t)(rank->began_epoch_ns / 1000000000)}, &fields))
    strftime(start, sizeof start, "%Y-%m-%d %H:%M:%S", &fields);
  line(text, " command   : %.200s", ipm_snapshot_text(first, IPM_TEXT_COMMAND, 0));
  line(text, " start     : %s on %s", start, rank->host);
  line(text, " mpi_tasks : %d on %d host%s", summary->ranks, rank->hosts, rank->hosts == 1 ? "" : "s");
  if (summary->ranks < rank->ranks)
    line(text, " absent    : %d of the job's %d ranks", rank->ranks - summary->ranks, rank->ranks);
  line(text, " wallclock : %.3f s, after %.3f s to initialise MPI", wall, figures[IPM_FIGURE_INIT].most.value);
  line(text, " memory    : %.1f MB at most on one rank, %.1f MB in all", figures[IPM_FIGURE_MEMORY].most.value / 1e6,
       figures[IPM_FIGURE_MEMORY].sum / 1e6);
  if (figures[IPM_FIGURE_FLOPS].sum > 0 && wall > 0)
    line(text, " gflop/sec : %.3f", figures[IPM_FIGURE_FLOPS].sum / wall / 1e9);
}

static void list_parts(FILE *text, const struct ipm_summary *summary, const struct ipm_snapshot *first) {
  line(text, " %-9s : %7s %11s %11s %8s %11s %8s", "seconds", "%wall", "mean", "least", "rank", "most", "rank");
  for (size_t at = 0; at < first->texts[IPM_TEXT_PART].count; at++) {
    const struct ipm_spread *part = &summary->figures[IPM_FIGURE_FIRST_PART + at];
    char label[16];
    ipm_copy_text(label, sizeof label, ipm_snapshot_text(first, IPM_TEXT_PART, at));
    ipm_to_capitals(label);
    line(text, " %-9s : %7.1f %11.3f %11.3f %8d %11.3f %8d", label, share_of_wall(summary, part->sum),
         part->sum / summary->ranks, part->least.value, part->least.rank, part->most.value, part->most.rank);
  }
}

static void list_calls(FILE *text, const struct ipm_summary *summary, const struct ipm_snapshot *first) {
  bool listed[IPM_MAX_CALLS] = {false};
  line(text, " %-26s %6s %11s %11s %14s", "all ranks", "%wall", "seconds", "count", "bytes");
  for (;;) {
    int longest = -1;
    for (int id = 0; id < (int)first->call_table->count; id++)
      if (summary->calls[id].count && !listed[id] &&
          (longest < 0 || summary->calls[id].seconds > summary->calls[longest].seconds))
        longest = id;
    if (longest < 0) return;
    const struct ipm_call_total *call = &summary->calls[longest];
    listed[longest] = true;
    line(text, " %-26s %6.1f %11.3f %11" PRIu64 " %14" PRIu64, first->call_table->calls[longest].name,
         share_of_wall(summary, call->seconds), call->seconds, call->count, call->bytes);
  }
}

static void hint_at_ipm2(FILE *text, const struct ipm_summary *summary) {
  const struct ipm_stray_exit *stray = &summary->stray_exit;
  int paused = summary->mostly_paused_ranks;
  if (paused) line(text, " paused    : %d rank%s, for over half of the time", paused, paused == 1 ? "" : "s");
  if (stray->happened && stray->label[0])
    line(text, " regions   : rank %d left \"%s\", which was not open", stray->rank, stray->label);
  else if (stray->happened)
    line(text, " regions   : rank %d left a region without naming it", stray->rank);
  if (paused || stray->happened) line(text, " hint      : for a program written for IPM 2, set IPM_PCONTROL=ipm2");
}

void ipm_banner_print(const struct ipm_summary *summary, const struct ipm_snapshot *first, bool with_calls,
                      const char *profile) {
  static char banner[64 << 10];
  FILE *text = fmemopen(banner, sizeof banner - 1, "w");
  if (!text) return;
  line(text, "#IPMv" IPM_VERSION "%s", &RULE[strlen("#IPMv" IPM_VERSION) - 2]);
  describe_job(text, summary, first);
  line(text, "%s", "");
  list_parts(text, summary, first);
  line(text, "%s", "");
  if (with_calls) {
    list_calls(text, summary, first);
    line(text, "%s", "");
  }
  if (summary->folded_calls)
    line(text, " lost      : detail of %" PRIu64 " calls, but no totals; raise IPM_TABLE_ROWS", summary->folded_calls);
  if (summary->other_losses) line(text, " lost      : detail past a limit; `ipm report` says which");
  hint_at_ipm2(text, summary);
  if (profile) line(text, " profile   : %s", profile);
  line(text, "##" RULE);
  fclose(text);
  ipm_say(banner);
}
