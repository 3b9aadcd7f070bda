/* The routines used from BLACS, ScaLAPACK, LAPACK and OpenBLAS. ScaLAPACK ships no header. */
#ifndef SCALAPACK_H
#define SCALAPACK_H

#include <stddef.h>

void Cblacs_get(int context, int what, int *value);
void Cblacs_gridmap(int *context, int *ranks, int leading, int rows, int columns);
void Cblacs_gridexit(int context);
void Cpdgemr2d(int m, int n, const double *a, int ia, int ja, const int *desca, double *b, int ib, int jb,
               const int *descb, int context);

int numroc_(const int *n, const int *block, const int *coordinate, const int *first, const int *extent);
void pdgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k, const double *alpha,
             const double *a, const int *ia, const int *ja, const int *desca, const double *b, const int *ib,
             const int *jb, const int *descb, const double *beta, double *c, const int *ic, const int *jc,
             const int *descc);
void pdtran_(const int *m, const int *n, const double *alpha, const double *a, const int *ia, const int *ja,
             const int *desca, const double *beta, double *c, const int *ic, const int *jc, const int *descc);
void pdpotrf_(const char *triangle, const int *n, double *a, const int *ia, const int *ja, const int *desca, int *info,
              size_t triangle_length);
void pdpotri_(const char *triangle, const int *n, double *a, const int *ia, const int *ja, const int *desca, int *info,
              size_t triangle_length);
void dgesv_(const int *n, const int *nrhs, double *a, const int *lda, int *pivots, double *b, const int *ldb,
            int *info);
double dlange_(const char *norm, const int *m, const int *n, const double *a, const int *lda, double *work,
               size_t norm_length);
void dgecon_(const char *norm, const int *n, const double *factors, const int *lda, const double *norm_of_a,
             double *reciprocal_condition, double *work, int *iwork, int *info, size_t norm_length);

void openblas_set_num_threads(int threads);

#endif
