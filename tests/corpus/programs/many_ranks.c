/* many_ranks PATTERN [late] [output=VALUES | binary=VALUES]: sleep stands for work, so 16 ranks fit on two cores.
 * `late` plants the pattern's fault; without it the same work is shared evenly. With `output`, rank 0 prints so many
 * values of each rank at every step; with `binary`, each rank writes its own. `mild` is a smaller `late`. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 14, SIDE = 4, CELLS = 256, STEP_MS = 40, EXCESS_MS = 100, MILD_MS = 20 };
static int rank, ranks, step, excess_ms = EXCESS_MS, values;
static bool is_late, is_text;
static double outgoing[CELLS], incoming[4][CELLS];

static void work(double ms) { usleep((useconds_t)(1000 * ms)); }

static void work_among(int sharers, int late_rank) {
  if (is_late) work(STEP_MS + (rank == late_rank ? excess_ms : 0));
  if (!is_late) work(STEP_MS + (double)excess_ms / sharers);
}

static void sum(MPI_Comm comm) { MPI_Allreduce(outgoing, incoming[0], 1, MPI_DOUBLE, MPI_SUM, comm); }

static MPI_Comm split(int colour, const char *name) {
  MPI_Comm comm;
  MPI_Comm_split(MPI_COMM_WORLD, colour, rank, &comm);
  MPI_Comm_set_name(comm, name);
  return comm;
}

static void shift(int to, int from) {
  MPI_Sendrecv(outgoing, CELLS, MPI_DOUBLE, to, 0, incoming[0], CELLS, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

static void post(int count, const int *peers, MPI_Request *requests) {
  for (int i = 0; i < count; i++) MPI_Irecv(incoming[i], CELLS, MPI_DOUBLE, peers[i], 0, MPI_COMM_WORLD, requests++);
  for (int i = 0; i < count; i++) MPI_Isend(outgoing, CELLS, MPI_DOUBLE, peers[i], 0, MPI_COMM_WORLD, requests++);
}

static void chain(void) {
  int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  int right = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  work_among(ranks, 11);
  shift(right, left);
  shift(left, right);
}

static void halo(void) {
  int row = rank - rank % SIDE;
  int peers[] = {row + (rank + 1) % SIDE, row + (rank + SIDE - 1) % SIDE, (rank + SIDE) % ranks,
                 (rank + ranks - SIDE) % ranks};
  MPI_Request requests[8];
  work_among(ranks, 6);
  post(4, peers, requests);
  MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
}

static void polling(void) {
  int peers[] = {(rank + 1) % ranks, (rank + ranks - 1) % ranks};
  MPI_Request requests[4];
  work_among(ranks, 9);
  post(2, peers, requests);
  for (int done = 0; !done;) MPI_Testall(4, requests, &done, MPI_STATUSES_IGNORE);
}

static void nonblocking(void) {
  MPI_Request request;
  work_among(ranks, 3);
  MPI_Iallreduce(outgoing, incoming[0], CELLS, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  work(2);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void grid(void) {
  static MPI_Comm row, column;
  if (step == 0) row = split(rank / SIDE, "row"), column = split(rank % SIDE, "column");
  work_among(ranks, 13);
  sum(row);
  sum(column);
}

/* Two halves that never meet. The even ranks are balanced. */
static void ensemble(void) {
  static MPI_Comm half;
  if (step == 0) half = split(rank % 2, "member");
  if (rank % 2) work_among(ranks / 2, 5);
  if (rank % 2 == 0) work(STEP_MS + 2.0 * excess_ms / ranks);
  sum(half);
}

static void moving(void) {
  work_among(ranks, 7 * step % ranks);
  sum(MPI_COMM_WORLD);
}

/* The fault: the master prepares each task, which its worker could do. */
static void farm(void) {
  const double preparation_ms = 9;
  if (rank > 0) {
    MPI_Send(outgoing, 1, MPI_DOUBLE, 0, step, MPI_COMM_WORLD);
    MPI_Recv(incoming[0], CELLS, MPI_DOUBLE, 0, step, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    work(STEP_MS + (is_late ? 0 : preparation_ms));
    return;
  }
  for (int task = 1; task < ranks; task++) {
    MPI_Status asked;
    MPI_Recv(incoming[0], 1, MPI_DOUBLE, MPI_ANY_SOURCE, step, MPI_COMM_WORLD, &asked);
    if (is_late) work(preparation_ms);
    MPI_Send(outgoing, CELLS, MPI_DOUBLE, asked.MPI_SOURCE, step, MPI_COMM_WORLD);
  }
}

/* The fault: the ocean has seven eighths of the work, and only the upper half of the ranks. */
static void coupled(void) {
  static MPI_Comm model;
  int first_of_ocean = is_late ? ranks / 2 : ranks / 8;
  bool is_ocean = rank >= first_of_ocean;
  int other_leader = is_ocean ? 0 : first_of_ocean;
  if (step == 0) model = split(is_ocean, is_ocean ? "ocean" : "atmosphere");
  work(is_ocean ? 70.0 * ranks / (ranks - first_of_ocean) : 10.0 * ranks / first_of_ocean);
  sum(model);
  if (rank == 0 || rank == first_of_ocean) shift(other_leader, other_leader);
  MPI_Bcast(incoming[0], CELLS, MPI_DOUBLE, 0, model);
}

/* The fault: at one step, ranks 4 and 5 both receive before they send. */
static void deadlock(void) {
  bool sends_first = rank % 2 == 0 && !(is_late && rank == 4 && step == STEPS / 2);
  work(STEP_MS);
  if (sends_first) MPI_Send(outgoing, CELLS, MPI_DOUBLE, rank ^ 1, 0, MPI_COMM_WORLD);
  MPI_Recv(incoming[0], CELLS, MPI_DOUBLE, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (!sends_first) MPI_Send(outgoing, CELLS, MPI_DOUBLE, rank ^ 1, 0, MPI_COMM_WORLD);
  sum(MPI_COMM_WORLD);
}

__attribute__((noinline)) static void write_output(void) {
  static FILE *file;
  double *own = malloc(sizeof *own * values * (ranks + 1));
  double *all = own + values;
  for (int i = 0; i < values; i++) own[i] = 1.0 / (3 + i + rank + step);
  if (step == 0 && (rank == 0 || !is_text)) {
    char name[32];
    snprintf(name, sizeof name, "field.%d", rank);
    file = fopen(name, "w");
    if (!file) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  if (is_text) MPI_Gather(own, values, MPI_DOUBLE, all, values, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  for (int i = 0; is_text && rank == 0 && i < values * ranks; i++) fprintf(file, "%.15e\n", all[i]);
  if (!is_text) fwrite(own, sizeof *own, values, file);
  if (file && step == STEPS - 1) fclose(file);
  free(own);
  MPI_Barrier(MPI_COMM_WORLD);
}

#define PATTERN(name) \
  { #name, name }
static const struct {
  const char *name;
  void (*step)(void);
} patterns[] = {PATTERN(chain),    PATTERN(halo),   PATTERN(polling), PATTERN(nonblocking), PATTERN(grid),
                PATTERN(ensemble), PATTERN(moving), PATTERN(farm),    PATTERN(coupled),     PATTERN(deadlock)};

int main(int argc, char **argv) {
  void (*one_step)(void) = NULL;
  for (size_t at = 0; argc > 1 && at < sizeof patterns / sizeof *patterns; at++)
    if (strcmp(argv[1], patterns[at].name) == 0) one_step = patterns[at].step;
  if (!one_step) return 2;
  for (int at = 2; at < argc; at++) {
    const char *number = strchr(argv[at], '=');
    if (number) values = (int)strtol(number + 1, NULL, 10), is_text = argv[at][0] == 'o';
    if (!number) is_late = true;
    if (strcmp(argv[at], "mild") == 0) excess_ms = MILD_MS;
  }
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (step = 0; step < STEPS; step++) {
    one_step();
    if (values) write_output();
  }
  MPI_Finalize();
  return 0;
}
