/* IPM's public interface. Link with -lipm, ahead of the MPI library. All three calls are thread-safe. */
#ifndef IPM_H
#define IPM_H

#ifdef __cplusplus
extern "C" {
#endif

/* Enters a region of the calling thread. Regions nest, and a region is known by the text of its name. */
void ipm_region_begin(const char *name);

/* Leaves the innermost open region of that name, and any still open inside it. Any other name is ignored. */
void ipm_region_end(const char *name);

/* Declares floating-point operations that this rank performed in the current region. */
void ipm_add_flops(double flops);

#ifdef __cplusplus
}
#endif

#endif
