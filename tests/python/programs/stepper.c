/* Reads the Python frames after each instruction of a function, as a sample might. It needs the trap flag of x86-64. */
#include <signal.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __x86_64__
enum { TRAP_FLAG = 0x100, ROOM = 32 };

static size_t (*list_frames)(uint64_t *, size_t);
long steps, steps_with_frames;

static void on_step(int signal) {
  uint64_t frames[ROOM];
  (void)signal;
  steps++;
  steps_with_frames += list_frames(frames, ROOM) > 0;
}

void step_through(void *(*call)(void *), void *function, __typeof__(list_frames) reader) {
  list_frames = reader;
  sigaction(SIGTRAP, &(struct sigaction){.sa_handler = on_step}, NULL);
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
  call(function);
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~TRAP_FLAG);
}
#endif
