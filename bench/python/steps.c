/* Counts the instructions of a Python function on x86-64, by the trap flag. */
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

#ifdef __x86_64__
enum { TRAP_FLAG = 0x100 };

static volatile long steps;
static volatile uint64_t cycles;

/* The clock all but stands, or each slow call would open a new bin of the timeline. */
static void on_step(int signal, siginfo_t *info, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  (void)signal;
  steps++;
  if (memcmp(info->si_addr, "\x0f\x31", 2) != 0) return; /* RDTSC */
  cycles++;
  registers[REG_RAX] = (uint32_t)cycles;
  registers[REG_RDX] = (uint32_t)(cycles >> 32);
  registers[REG_RIP] += 2;
  steps++;
}

long steps_of(void *(*call)(void *), void *function, int is_counted) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
  if (!is_counted) cycles = __builtin_ia32_rdtsc();
  steps = 0;
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | (is_counted ? TRAP_FLAG : 0));
  call(function);
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~TRAP_FLAG);
  return steps;
}
#endif
