/* Each thread's time alive, on a CPU and in the queue for one, and where it may run. */
#include <limits.h>
#include <sched.h>

#include "base/clock.h"
#include "base/digits.h"
#include "modules/resources/resources.h"
#include "runtime/process.h"
#include "stacks/frames.h"
#include "store/module_tables.h"

struct row {
  struct ipm_head head;
  uint64_t thread, serves_mpi, starts, alive_s, cpu_s, queued_s;
  uint64_t most_alive; /* of the program's threads, as this one began */
  char runtime[32];    /* the library that the thread began in, or empty */
  char cpus[104];
};
#define COLUMN(field, type) IPM_COLUMN(struct row, field, type)
static struct ipm_module_table rows = IPM_SEALED_TABLE(
    "thread_times", struct row, COLUMN(thread, COUNT), COLUMN(serves_mpi, COUNT), COLUMN(starts, COUNT),
    COLUMN(most_alive, COUNT), COLUMN(alive_s, NANOSECONDS), COLUMN(cpu_s, NANOSECONDS), COLUMN(queued_s, NANOSECONDS),
    COLUMN(runtime, TEXT), COLUMN(cpus, TEXT));

/* By place in the census, with the readings that the row holds the time up to. */
static struct followed {
  const struct ipm_os_thread *thread; /* NULL while none is followed */
  struct row *row;
  uint64_t now_ns, cpu_ns, queued_ns;
} followed[IPM_CENSUS_PLACES];
static uint32_t places_used, main_place, programs_alive;

/* As the kernel lists them: 0-3,8. A list that does not fit is left empty. */
static void list_cpus(pid_t thread, char *text, size_t room) {
  enum { LONGEST_RANGE = 12 };
  static cpu_set_t sets[8];
  char *end = text;
  if (sched_getaffinity(thread, sizeof sets, sets) != 0) return;
  for (int cpu = 0, left = CPU_COUNT_S(sizeof sets, sets); left && end + LONGEST_RANGE < text + room; cpu++) {
    if (!CPU_ISSET_S(cpu, sizeof sets, sets)) continue;
    int first = cpu;
    while (--left && CPU_ISSET_S(cpu + 1, sizeof sets, sets)) cpu++;
    end = ipm_put_digits(end, first);
    if (cpu > first) end = ipm_put_digits(stpcpy(end, "-"), cpu);
    if (left) end = stpcpy(end, ",");
  }
  if (end > text && end[-1] == ',') text[0] = '\0';
}

static struct row *add_row(const struct ipm_os_thread *thread) {
  struct row row = {.thread = ipm_census_number(thread), .serves_mpi = thread->serves_mpi};
  if (thread->function) {
    static char path[PATH_MAX];
    struct ipm_place place = ipm_place_at((uintptr_t)thread->function);
    ipm_peek_text(&(struct ipm_reader){0}, (uintptr_t)place.file.entry.l_name, path, sizeof path);
    ipm_copy_text(row.runtime, sizeof row.runtime, basename(path));
    row.serves_mpi |= ipm_owner_is_wrapped(place.owner);
  }
  if (!row.thread) main_place = thread->place;
  return ipm_module_table_add(&rows, &row);
}

void ipm_thread_times_follow(const struct ipm_os_thread *thread, uint64_t now_ns, bool is_new) {
  struct followed *entry = &followed[thread->place];
  struct row *row = entry->row ? entry->row : add_row(thread);
  if (!row) return;
  if (!entry->thread && !row->serves_mpi) programs_alive++;
  if (thread->place >= places_used) places_used = thread->place + 1;
  *entry = (struct followed){thread, row, now_ns, ipm_clock_ns(ipm_cpu_clock_of(thread)), ipm_queued_ns_of(thread->id)};
  if (is_new) { /* it may have waited for a CPU before its first act */
    entry->now_ns = ipm_growth(entry->cpu_ns + entry->queued_ns, now_ns);
    entry->cpu_ns = entry->queued_ns = 0;
  }
  IPM_CHANGING(&row->head);
  row->starts++;
  if (programs_alive > row->most_alive) row->most_alive = programs_alive;
  list_cpus(thread->id, row->cpus, sizeof row->cpus);
}

static void catch_up(uint64_t *total, uint64_t *last, uint64_t now) {
  if (now <= *last) return;
  *total += now - *last;
  *last = now;
}

static void update(struct followed *entry, uint64_t now_ns) {
  if (!entry->thread) return;
  struct row *row = entry->row;
  uint64_t cpu_ns = ipm_clock_ns(ipm_cpu_clock_of(entry->thread));
  bool has_run = cpu_ns > entry->cpu_ns;
  uint64_t queued_ns = has_run ? ipm_queued_ns_of(entry->thread->id) : 0;
  IPM_CHANGING(&row->head);
  catch_up(&row->alive_s, &entry->now_ns, now_ns);
  catch_up(&row->cpu_s, &entry->cpu_ns, cpu_ns);
  catch_up(&row->queued_s, &entry->queued_ns, queued_ns);
  if (has_run) list_cpus(entry->thread->id, row->cpus, sizeof row->cpus);
}

void ipm_thread_times_drop(const struct ipm_os_thread *thread, uint64_t now_ns) {
  struct followed *entry = &followed[thread->place];
  update(entry, now_ns);
  if (entry->thread && !entry->row->serves_mpi) programs_alive--;
  entry->thread = NULL;
}

uint64_t ipm_thread_times_update(uint64_t now_ns) {
  enum { AT_ONCE = 8 };
  static uint32_t next;
  struct followed *main_thread = &followed[main_place];
  update(main_thread, now_ns);
  for (uint32_t done = 0; done < AT_ONCE && done < places_used; done++) {
    next = (next + 1) % places_used;
    if (next != main_place) update(&followed[next], now_ns);
  }
  return main_thread->row ? main_thread->row->queued_s : 0;
}
