/* Stacks and unwind rules that would lead a trusting walk astray. A library, for host.c. */
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "../../robustness/programs/scenario.h"

#define FRAME __attribute__((noinline)) static
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory") /* also forbids a tail call */

enum { PAGE = 4096, STACK = 64 * PAGE, NEIGHBOUR = 4 * PAGE };

static long barriers;

FRAME void meet(void) {
  MPI_Barrier(MPI_COMM_SELF);
  barriers++;
}

static char *map(size_t bytes, int protection) {
  char *pages = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(pages != MAP_FAILED);
  return pages;
}

static char *page_above(char *address) { return address + -(uintptr_t)address % PAGE; }

#if defined(__x86_64__)
/* The rule of the first says nothing of its switch, and so leads above the new stack. That of the others leads wherever
 * their argument says. */
__asm__(
    ".text\n"
    "call_on: .cfi_startproc; push %rbx; .cfi_def_cfa_offset 16\n"
    "  mov %rsp, %rbx; mov %rdi, %rsp; call *%rsi; mov %rbx, %rsp; pop %rbx; ret; .cfi_endproc\n"
    "call_with_frame: .cfi_startproc; push %rbp; .cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16\n"
    "  mov %rdi, %rbp; call *%rsi; pop %rbp; ret; .cfi_endproc\n"
    "call_realigned: .cfi_startproc; push %rbp; .cfi_escape 0x0f, 3, 0x76, 0x78, 0x06, 0x10, 6, 2, 0x76, 0\n"
    "  mov %rdi, %rbp; call *%rsi; pop %rbp; ret; .cfi_endproc\n");
#endif
#pragma GCC visibility push(hidden)
void call_on(char *top, void (*function)(void));
void call_with_frame(const void *frame, void (*function)(void));
void call_realigned(const void *frame, void (*function)(void));
#pragma GCC visibility pop

static void meet_on(char *top) {
  for (int turn = 0; turn < 3; turn++) call_on(top, meet);
}

static void guard_page_above(void) {
  char *stack = map(STACK + NEIGHBOUR, PROT_NONE);
  REQUIRE(mprotect(stack, STACK, PROT_READ | PROT_WRITE) == 0);
  meet_on(stack + STACK);
}

static void unmapped_later(void) {
  char *top = map(STACK + NEIGHBOUR, PROT_READ | PROT_WRITE) + STACK;
  meet_on(top);
  REQUIRE(munmap(top, NEIGHBOUR) == 0);
  meet_on(top);
}

static void *carve_and_protect(void *unused) {
  char room[STACK + NEIGHBOUR + PAGE] = {0}, *top = page_above(room) + STACK;
  meet_on(top);
  REQUIRE(mprotect(top, NEIGHBOUR, PROT_NONE) == 0);
  meet_on(top);
  REQUIRE(mprotect(top, NEIGHBOUR, PROT_READ | PROT_WRITE) == 0);
  return unused;
}

static void in_thread(const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, attributes, function, argument) == 0 && pthread_join(thread, NULL) == 0);
}

static void own_stack_protected_later(void) {
  carve_and_protect(NULL);
  in_thread(NULL, carve_and_protect, NULL);
}

static void *meet_on_in_thread(void *top) {
  meet_on(top);
  return NULL;
}

/* The second thread inherits the first one's tables. */
static void stack_of_an_ended_thread(void) {
  pthread_attr_t attributes;
  char *stack = map(2UL * STACK, PROT_READ | PROT_WRITE);
  REQUIRE(pthread_attr_init(&attributes) == 0 && pthread_attr_setstack(&attributes, stack, 2UL * STACK) == 0);
  in_thread(&attributes, meet_on_in_thread, stack + STACK);
  REQUIRE(munmap(stack + STACK, NEIGHBOUR) == 0);
  in_thread(NULL, meet_on_in_thread, stack + STACK);
}

static void wild_frame_pointers(void) {
  uintptr_t loop[2] = {(uintptr_t)loop, (uintptr_t)call_with_frame + 7}, sealed = (uintptr_t)map(PAGE, PROT_NONE);
  const uintptr_t frames[] = {0,          8,     12345,  sealed + 64, (uintptr_t)(loop + 1), (uintptr_t)loop,
                              1ULL << 47, -16UL, -4096UL};
  for (size_t at = 0; at < 2 * sizeof frames / sizeof *frames; at++) {
    call_with_frame((void *)frames[at / 2], meet);
    call_realigned((void *)frames[at / 2], meet);
  }
}

static void code_made_at_run_time(void) {
  static const unsigned char code[] = {0x50, 0xff, 0xd7, 0x58, 0xc3}; /* push %rax; call *%rdi; pop %rax; ret */
  char *page = memcpy(map(PAGE, PROT_READ | PROT_WRITE), code, sizeof code);
  REQUIRE(mprotect(page, PAGE, PROT_READ | PROT_EXEC) == 0);
  for (int turn = 0; turn < 3; turn++) ((void (*)(void (*)(void)))page)(meet);
}

FRAME void meet_below_large_frame(void) {
  char large[3 * PAGE];
  KEEP(large);
  meet();
  KEEP(large);
}

static void coroutine(void) {
  for (int turn = 0; turn < 3; turn++) meet_below_large_frame();
}

static void made_context(void) {
  ucontext_t back, context;
  REQUIRE(getcontext(&context) == 0);
  context.uc_stack = (stack_t){.ss_sp = map(STACK, PROT_READ | PROT_WRITE), .ss_size = STACK};
  context.uc_link = &back;
  makecontext(&context, coroutine, 0);
  REQUIRE(swapcontext(&back, &context) == 0);
}

static void handler(int number) {
  meet_below_large_frame();
  KEEP(number);
}

static void signal_stack(void) {
  REQUIRE(sigaltstack(&(stack_t){.ss_sp = map(STACK, PROT_READ | PROT_WRITE), .ss_size = STACK}, NULL) == 0);
  REQUIRE(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL) == 0);
  for (int turn = 0; turn < 3; turn++) raise(SIGUSR1);
}

static void *plug_in;
static jmp_buf escape;

static int unload_caller(void) {
  meet();
  REQUIRE(dlclose(plug_in) == 0);
  meet();
  longjmp(escape, 1);
}

static void unloaded_caller(void) {
  REQUIRE((plug_in = dlopen("./plug_in.so", RTLD_NOW)));
  if (!setjmp(escape)) ((int (*)(int (*)(void)))dlsym(plug_in, "call_back"))(unload_caller);
}

static _Atomic uintptr_t address_in_plug_in;
static atomic_bool has_churned;

static void *churn(void *unused) {
  for (int turn = 0; turn < 500; turn++) {
    void *library = dlopen("./plug_in.so", RTLD_NOW);
    address_in_plug_in = (uintptr_t)dlsym(library, "call_back");
    dlclose(library);
  }
  has_churned = true;
  return unused;
}

static void unloaded_under_the_walk(void) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, churn, NULL) == 0);
  do {
    const uintptr_t frame[2] = {0, address_in_plug_in + 1 + barriers % 8};
    call_with_frame(frame, meet);
  } while (!has_churned);
  pthread_join(thread, NULL);
}

/* As older containers do. */
static void forbid_process_vm_readv(void) {
  struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, filter}) == 0);
}

static int run(int argc, char **argv) {
  SCENARIO(guard_page_above);
  SCENARIO(unmapped_later);
  SCENARIO(own_stack_protected_later);
  SCENARIO(stack_of_an_ended_thread);
  SCENARIO(wild_frame_pointers);
  SCENARIO(code_made_at_run_time);
  SCENARIO(made_context);
  SCENARIO(signal_stack);
  SCENARIO(unloaded_caller);
  SCENARIO(unloaded_under_the_walk);
  return 2;
}

int scenarios(int argc, char **argv) {
  start_mpi();
  if (argc > 2) forbid_process_vm_readv();
  int status = run(argc, argv);
  tell("MPI_Barrier", barriers);
  return MPI_Finalize() || status;
}
