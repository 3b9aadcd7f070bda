/* Counts the instructions that the preloaded profiler adds to a call, on one rank of an x86-64 machine.
 *
 * The trap flag raises SIGTRAP after each instruction, so the count needs no hardware counter. Each pattern runs
 * through the library's own entry points and through the program's. A line of output holds a pattern's name and the
 * difference per call. */
#ifdef __x86_64__
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <mpi.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { WARM_UP_ROUNDS = 20000, COUNTED_ROUNDS = 9, TRAP_FLAG = 0x100 };

struct entry_points {
  __typeof__(MPI_Send) *send;
  __typeof__(MPI_Allreduce) *allreduce;
  __typeof__(MPI_Sendrecv) *sendrecv;
  __typeof__(MPI_Irecv) *irecv;
  __typeof__(MPI_Isend) *isend;
  __typeof__(MPI_Waitall) *waitall;
  __typeof__(MPI_Iprobe) *iprobe;
  __typeof__(pwrite) *pwrite;
};
typedef void pattern(const struct entry_points *);

static char out[8], in[8];
static int file;
static volatile long steps;
static volatile uint64_t made_up_cycles;
static MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE; /* gcc takes MPICH's constant for an empty array. */

static void null_send(const struct entry_points *to) { to->send(out, 8, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD); }

static void allreduce(const struct entry_points *to) { to->allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF); }

static void sendrecv(const struct entry_points *to) {
  to->sendrecv(out, 8, MPI_BYTE, 0, 1, in, 8, MPI_BYTE, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void nonblocking(const struct entry_points *to) {
  MPI_Request requests[2];
  to->irecv(in, 8, MPI_BYTE, 0, 1, MPI_COMM_WORLD, &requests[0]);
  to->isend(out, 8, MPI_BYTE, 0, 1, MPI_COMM_WORLD, &requests[1]);
  to->waitall(2, requests, no_statuses);
}

static void empty_poll(const struct entry_points *to) {
  int found;
  to->iprobe(MPI_ANY_SOURCE, 99, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void small_pwrite(const struct entry_points *to) { to->pwrite(file, out, 8, 0); }

/* A traced call lasts milliseconds. By the real clock it would often be the longest so far, or open a new bin of the
 * timeline, and the count would depend on the machine's load. So the handler carries out each RDTSC itself, with a
 * clock that advances by one cycle per reading. */
static void count_step(int signal, siginfo_t *info, void *context) {
  static const unsigned char RDTSC[] = {0x0f, 0x31};
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  (void)signal;
  steps++;
  if (memcmp(info->si_addr, RDTSC, sizeof RDTSC) != 0) return;
  made_up_cycles++;
  registers[REG_RAX] = (uint32_t)made_up_cycles;
  registers[REG_RDX] = (uint32_t)(made_up_cycles >> 32);
  registers[REG_RIP] += sizeof RDTSC;
  steps++;
}

/* It is never inlined, so that warming up and counting use the same call sites. */
__attribute__((noinline)) static long steps_of(pattern *run, const struct entry_points *to, uint64_t flags) {
  steps = 0;
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | flags);
  run(to);
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~flags);
  return steps;
}

/* The fewest are those of the common path: both the MPI and the profiler do extra work now and then. */
static long fewest_steps(pattern *run, const struct entry_points *to) {
  long fewest = LONG_MAX;
  for (int round = -WARM_UP_ROUNDS; round < COUNTED_ROUNDS; round++) {
    if (round == 0) made_up_cycles = __builtin_ia32_rdtsc();
    long counted = steps_of(run, to, round < 0 ? 0 : TRAP_FLAG);
    if (round >= 0 && counted < fewest) fewest = counted;
  }
  return fewest;
}

static struct entry_points bare_entry_points(void) {
#ifdef OPEN_MPI
  void *mpi = dlopen("libmpi.so.40", RTLD_NOW | RTLD_NOLOAD);
#else
  void *mpi = dlopen("libmpich.so.12", RTLD_NOW | RTLD_NOLOAD);
#endif
  void *libc = dlopen("libc.so.6", RTLD_NOW | RTLD_NOLOAD);
  if (!mpi || !libc) MPI_Abort(MPI_COMM_WORLD, 1);
  return (struct entry_points){
      dlsym(mpi, "PMPI_Send"),  dlsym(mpi, "PMPI_Allreduce"), dlsym(mpi, "PMPI_Sendrecv"), dlsym(mpi, "PMPI_Irecv"),
      dlsym(mpi, "PMPI_Isend"), dlsym(mpi, "PMPI_Waitall"),   dlsym(mpi, "PMPI_Iprobe"),   dlsym(libc, "pwrite"),
  };
}

static void measure(const char *name, pattern *run, int calls) {
  const struct entry_points bare = bare_entry_points();
  const struct entry_points profiled = {
      MPI_Send, MPI_Allreduce, MPI_Sendrecv, MPI_Irecv, MPI_Isend, MPI_Waitall, MPI_Iprobe, pwrite,
  };
  long bare_steps = fewest_steps(run, &bare);
  printf("%s %ld\n", name, (fewest_steps(run, &profiled) - bare_steps) / calls);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  file = open("data", O_WRONLY | O_CREAT, 0600);
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = count_step, .sa_flags = SA_SIGINFO}, NULL);
  measure("null_send", null_send, 1);
  measure("allreduce", allreduce, 1);
  measure("sendrecv", sendrecv, 1);
  measure("nonblocking", nonblocking, 3);
  measure("empty_poll", empty_poll, 1);
  measure("pwrite", small_pwrite, 1);
  return MPI_Finalize();
}
#endif
