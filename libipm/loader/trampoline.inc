/* Each MPI_ and PMPI_ name is a jump through its own slot of ipm_slots. A jump, unlike a C wrapper, needs no
 * signature, so it serves any MPI's ABI, and it keeps the caller's return address. At first a slot leads to
 * ipm_resolve. Only registers that calls through a PLT may clobber are used. */

.macro first_target slot
  .pushsection .data
  .org ipm_slots + 8 * \slot
  .quad 1f
  .popsection
1:
.endm

#if defined(__x86_64__)

.macro jump_through slot, by_mpi_name
  .if \by_mpi_name == 0
    movq ipm_last_pmpi_caller@gottpoff(%rip), %r11
    movq (%rsp), %r10
    movq %r10, %fs:(%r11)
  .endif
  jmp *ipm_slots + 8 * \slot(%rip)
  first_target \slot
  movl $\slot, %r11d
  jmp resolve_and_jump
.endm

/* The hook gets the arguments and returns where to jump with them. None of those is a floating-point one that is read. */
.macro ask_and_jump hook, is_resolver
  .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
    pushq %\register
    .cfi_adjust_cfa_offset 8
  .endr
  .if \is_resolver
    movl %r11d, %edi
    movq 56(%rsp), %rsi
  .endif
  call \hook
  movq %rax, %r11
  .irp register, r9, r8, rcx, rdx, rsi, rdi, rax
    popq %\register
    .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
.endm

#elif defined(__aarch64__)

.macro jump_through slot, by_mpi_name
  .if \by_mpi_name == 0
    adrp x16, :gottprel:ipm_last_pmpi_caller
    ldr x16, [x16, :gottprel_lo12:ipm_last_pmpi_caller]
    mrs x17, tpidr_el0
    str x30, [x17, x16]
  .endif
  adrp x16, ipm_slots + 8 * \slot
  add x16, x16, :lo12:ipm_slots + 8 * \slot
  ldar x16, [x16]
  br x16
  first_target \slot
  mov w17, \slot
  b resolve_and_jump
.endm

.macro ask_and_jump hook, is_resolver
  stp x29, x30, [sp, -80]!
  .cfi_adjust_cfa_offset 80
  .cfi_offset x29, -80
  .cfi_offset x30, -72
  stp x0, x1, [sp, 16]
  stp x2, x3, [sp, 32]
  stp x4, x5, [sp, 48]
  stp x6, x7, [sp, 64]
  .if \is_resolver
    mov w0, w17
    mov x1, x30
  .endif
  bl \hook
  mov x16, x0
  ldp x0, x1, [sp, 16]
  ldp x2, x3, [sp, 32]
  ldp x4, x5, [sp, 48]
  ldp x6, x7, [sp, 64]
  ldp x29, x30, [sp], 80
  .cfi_adjust_cfa_offset -80
  .cfi_restore x29
  .cfi_restore x30
  br x16
.endm

#else
#error "IPM has trampolines for x86-64 and AArch64 only"
#endif

/* Only MPI_Init and MPI_Init_thread are visible: enough for the linker to keep -lipm under --as-needed, and
 * too few for it to drop the MPI library. */
.macro visible_trampoline name, slot, by_mpi_name
  .globl \name
  .type \name, %function
  .p2align 4
\name:
  jump_through \slot, \by_mpi_name
  .size \name, . - \name
.endm

/* glibc binds ordinary references to a hidden version in a library's first version node, while dlsym and the
 * linker pass it over. So mpi4py, which finds its MPI by dlsym, does not take this library for one. */
.macro hidden_trampoline name, slot, by_mpi_name
  .symver ipm_trampoline_\name, \name@IPM
  visible_trampoline ipm_trampoline_\name, \slot, \by_mpi_name
.endm

/* Where one of libmpi's own symbols can be made to lead; redirect.c says why, and relies on the spacing. */
.macro redirection number, name_count, by_mpi_name
  .org ipm_redirections + 48 * \number
  jump_through (\name_count + \number), \by_mpi_name
.endm

.macro start_of_redirections
ipm_trampolines_end:
  .p2align 4
ipm_redirections:
.endm

.macro end_of_redirections
  .cfi_endproc
  .section .note.GNU-stack, "", %progbits /* or every process would get an executable stack */
.endm

/* These find their search path and their scope from their return address, so they are jumped to; see hooks.c. */
.macro hooked name
  .globl \name
  .type \name, %function
\name:
  .cfi_startproc
  ask_and_jump ipm_before_\name, 0
  .cfi_endproc
  .size \name, . - \name
.endm

  .data
  .p2align 3
  .globl ipm_slots
  .hidden ipm_slots
ipm_slots:

  .text
  hooked dlsym
  hooked dlopen
  hooked dlmopen

  .type resolve_and_jump, %function
resolve_and_jump:
  .cfi_startproc
  ask_and_jump ipm_resolve, 1
  .cfi_endproc

  .globl ipm_trampolines_start, ipm_trampolines_end, ipm_redirections
  .hidden ipm_trampolines_start, ipm_trampolines_end, ipm_redirections
ipm_trampolines_start:
  .cfi_startproc
