/* Usage: MODULE_FOLDER STATUS. Leaves all results in transcript.RANK, and prints their digest. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "interpreter.h"

enum { MOST_STEPS = 1 << 14 };

int rank, ranks;
const char *module_folder;
char text[ROOM];
static struct lane lanes[LANES];

static unsigned long digest(const void *data, size_t size) {
  unsigned long sum = 0;
  for (size_t at = 0; at < size; at++) sum = sum * 1000003 + ((const unsigned char *)data)[at];
  return sum;
}

void note(struct lane *lane, long value) { fprintf(lane->transcript, " %ld", value); }
void note_bytes(struct lane *lane, const void *data, size_t size) { note(lane, (long)digest(data, size)); }

/* FORM is its lane, and the next COUNT steps are its own. */
static void *run_thread(void *first) {
  const struct step *step = first;
  obey(&lanes[step->form], step + 1, step->count);
  return NULL;
}

void obey(struct lane *lane, const struct step *steps, int count) {
  static pthread_t threads[LANES];
  for (const struct step *step = steps; step < steps + count; step++) {
    fprintf(lane->transcript, "\n%s", step->word);
    if (IS(enter) || IS(leave)) MPI_Pcontrol(IS(enter) ? 1 : -1, (char[]){'r', (char)('0' + step->form), '\0'});
    if (IS(pause) || IS(resume)) MPI_Pcontrol(IS(resume));
    message_step(lane, step);
    file_step(lane, step);
    process_step(lane, step);
    if (IS(join)) pthread_join(threads[step->form], NULL);
    if (IS(thread)) {
      if (pthread_create(&threads[step->form], NULL, run_thread, (void *)step) != 0) abort();
      step += step->count;
    }
  }
}

static FILE *open_own(const char *stem, const char *mode) {
  char name[32];
  snprintf(name, sizeof name, "%s.%d", stem, rank);
  return fopen(name, mode);
}

static int read_script(struct step *steps) {
  FILE *script = open_own("script", "r");
  struct step *step = steps;
  while (step < steps + MOST_STEPS &&
         fscanf(script, "%31s %d %d %d %d %d %d %d %d", step->word, &step->form, &step->comm, &step->peer, &step->count,
                &step->type, &step->counts[0], &step->counts[1], &step->counts[2]) == 9)
    step++;
  fclose(script);
  return (int)(step - steps);
}

static struct {
  char *start;
  size_t size;
} transcripts[LANES];

static void prepare_lanes(void) {
  for (int at = 0; at < LANES; at++) {
    struct lane *lane = &lanes[at];
    lane->number = at;
    lane->transcript = open_memstream(&transcripts[at].start, &transcripts[at].size);
    MPI_Comm_dup(MPI_COMM_WORLD, &lane->ring);
    MPI_Comm_dup(MPI_COMM_SELF, &lane->alone);
    MPI_Comm_set_errhandler(lane->alone, MPI_ERRORS_RETURN);
  }
}

static void show_transcripts(void) {
  FILE *file = open_own("transcript", "w");
  unsigned long sum = 0;
  for (int at = 0; at < LANES; at++) {
    fclose(lanes[at].transcript);
    fprintf(file, "lane %d%s\n", at, transcripts[at].start);
    sum += digest(transcripts[at].start, transcripts[at].size);
  }
  fclose(file);
  printf("rank %d: %lx\n", rank, sum);
  fflush(stdout);
}

int main(int argc, char **argv) {
  static struct step steps[MOST_STEPS];
  int provided;
  sigset_t alarms;
  sigemptyset(&alarms);
  sigaddset(&alarms, SIGALRM);
  pthread_sigmask(SIG_BLOCK, &alarms, NULL); /* for MPI's own threads */
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  pthread_sigmask(SIG_UNBLOCK, &alarms, NULL);
  MPI_Pcontrol(0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  module_folder = argv[1];
  for (int at = 0; at < ROOM; at++)
    text[at] = (char)(at % 61 == 60 ? '\n' : at % 7 == 6 ? ' ' : 'a' + (at + rank) % 26);
  int count = read_script(steps);
  prepare_lanes();
  prepare_messages();
  prepare_signals();
  MPI_Pcontrol(1);
  obey(&lanes[0], steps, count);
  MPI_Pcontrol(0);
  show_transcripts();
  MPI_Finalize();
  return rank == 0 ? (int)strtol(argv[2], NULL, 10) : 0;
}
