/* Programs whose CPU time is known, in places where it is hard to sample. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

#include "../../robustness/programs/scenario.h"
#include "burn.h"

#define APART __attribute__((noinline))

APART void *brief_work(void *unused) {
  burn(0.001);
  return unused;
}

static void brief_threads(void) {
  for (int step = 0; step < 500; step++) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, brief_work, NULL) == 0 && pthread_join(thread, NULL) == 0);
  }
}

APART void counted_work(void) { burn(0.3); }

static void regions_and_pauses(void) {
  MPI_Pcontrol(1, "inner");
  counted_work();
  MPI_Pcontrol(-1, "inner");
  MPI_Pcontrol(0);
  counted_work();
  MPI_Pcontrol(1);
  burn(0.05);
}

static void killed(void) {
  counted_work();
  raise(SIGKILL);
}

/* Each library comes to lie where the other did. */
static void plug_ins(void) {
  for (int step = 0; step < 20; step++) {
    void *library = dlopen(step % 2 ? "./second.so" : "./first.so", RTLD_NOW);
    ((void (*)(double))dlsym(library, "work"))(step % 2 ? 0.04 : 0.02);
    dlclose(library);
  }
}

/* Like a kernel of BLAS, it moves the stack pointer without telling the unwind rules. */
void kernel_with_wrong_rules(long steps);
__asm__(
    ".text; .type kernel_with_wrong_rules, %function; kernel_with_wrong_rules: .cfi_startproc\n"
#if defined(__aarch64__)
    "stp xzr, x30, [sp, -16]!; mov x30, 0; 1: subs x0, x0, 1; b.ne 1b; ldp xzr, x30, [sp], 16; ret\n"
#else
    "push $0; push $0; 1: dec %rdi; jnz 1b; add $16, %rsp; ret\n"
#endif
    ".cfi_endproc; .size kernel_with_wrong_rules, . - kernel_with_wrong_rules");

APART void calls_assembly(void) {
  for (double end = cpu_seconds() + 0.3; cpu_seconds() < end;) kernel_with_wrong_rules(1000000);
}

APART void reads_zeros(void) {
  static char buffer[1 << 20];
  int fd = open("/dev/zero", O_RDONLY);
  for (double end = cpu_seconds() + 0.3; cpu_seconds() < end;) REQUIRE(read(fd, buffer, sizeof buffer) > 0);
}

static int run(int argc, char **argv) {
  SCENARIO(brief_threads);
  SCENARIO(regions_and_pauses);
  SCENARIO(killed);
  SCENARIO(plug_ins);
  SCENARIO(calls_assembly);
  SCENARIO(reads_zeros);
  return 2;
}

int main(int argc, char **argv) {
  start_mpi();
  int status = run(argc, argv);
  MPI_Finalize();
  return status;
}
