/* The few Fortran names that this library defines. All other Fortran calls reach it through MPI's C functions. */
#include <stdint.h>

#include "base/fortran.h"
#include "modules/mpi/pcontrol.h"

/* A Fortran program names none of the C functions, so without these --as-needed would drop -lipm. They are for the
 * linker alone: a symbol in a section that is not loaded has the value 0, and the loader passes over such a one. So the
 * calls go to MPI's binding, and a C library's own mpi_init, be it a function or a variable, stays its own. */
#define FOR_THE_LINKER(name) ".globl " #name "\n.type " #name ", %function\n.size " #name ", 1\n" #name ":\n"
#define IN_EACH_SPELLING(name, capitals) \
  FOR_THE_LINKER(name) FOR_THE_LINKER(name##_) FOR_THE_LINKER(name##__) FOR_THE_LINKER(capitals)

/* clang-format off */
__asm__(".pushsection .ipm_for_the_linker, \"\", %progbits\n"
        IN_EACH_SPELLING(mpi_init, MPI_INIT)
        IN_EACH_SPELLING(mpi_init_f08, MPI_INIT_F08)
        IN_EACH_SPELLING(mpi_init_thread, MPI_INIT_THREAD)
        IN_EACH_SPELLING(mpi_init_thread_f08, MPI_INIT_THREAD_F08)
        ".byte 0\n.popsection");
/* clang-format on */

/* MPI's own binding drops the labels. Their lengths follow the last of them. */
static void pcontrol(const int *level, const char *first, const char *second, size_t third, size_t fourth) {
  const struct ipm_maybe_label one[2] = {{first, (uint32_t)(uintptr_t)second}};
  const struct ipm_maybe_label two[2] = {{first, (uint32_t)third}, {second, (uint32_t)fourth}};
  ipm_pcontrol_obey(*level, *level == 0 ? two : one, IPM_CALLER);
  ipm_pcontrol_leave_no_label();
}

IPM_FORTRAN_NAMES(pcontrol, mpi_pcontrol, MPI_PCONTROL);
