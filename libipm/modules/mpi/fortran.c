/* The few Fortran names that this library defines. All other Fortran calls reach it through MPI's C functions. */
#include <stdint.h>

#include "loader/symbols.h"
#include "modules/mpi/pcontrol.h"

/* A Fortran program names none of the C functions, so without these --as-needed would drop -lipm. */
#define FORWARD(name, parameters, arguments)                                 \
  IPM_EXPORT void name parameters;                                           \
  void name parameters {                                                     \
    __typeof__(name) *next = (__typeof__(name) *)ipm_next_definition(#name); \
    if (next) next arguments;                                                \
  }

FORWARD(mpi_init_, (void *error), (error))
FORWARD(mpi_init_f08_, (void *error), (error))
FORWARD(mpi_init_thread_, (void *required, void *provided, void *error), (required, provided, error))
FORWARD(mpi_init_thread_f08_, (void *required, void *provided, void *error), (required, provided, error))

/* MPI's own binding drops the labels. Their lengths follow the last of them. */
IPM_EXPORT void mpi_pcontrol_(const int *level, const char *first, const char *second, size_t third, size_t fourth);
IPM_LEAVES_NO_LABEL void mpi_pcontrol_(const int *level, const char *first, const char *second, size_t third,
                                       size_t fourth) {
  const struct ipm_maybe_label one[2] = {{first, (uint32_t)(uintptr_t)second}};
  const struct ipm_maybe_label two[2] = {{first, (uint32_t)third}, {second, (uint32_t)fourth}};
  ipm_pcontrol_obey(*level, *level == 0 ? two : one, IPM_CALLER);
}
