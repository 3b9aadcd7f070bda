/* Mends the references to MPI that the loader has bound in a file.
 *
 * Programs test a weak reference to learn whether their MPI has a function, or whether there is an MPI at all. One that
 * has found a trampoline with nothing behind it is made null again. And one that RTLD_DEEPBIND has bound to MPI's own
 * function, before its symbol could be redirected, is given the redirection. The files that the program starts with are
 * mended at start-up. */
#pragma once

#include <link.h>
#include <stdbool.h>

/* From now on references may lead straight to MPI. */
void ipm_references_expect_deep_binding(void);
bool ipm_references_may_be_deep(void);

/* Once the MPI is known, this keeps later files from finding the trampolines of the functions that it lacks. Those
 * files then need no mending, which comes too late for a constructor. It uses the loader. */
void ipm_references_withdraw_missing_names(void);

/* Both use the loader. The first mends the file of a handle, and the second those that were loaded after an entry. */
void ipm_references_mend(void *handle);
void ipm_references_mend_after(const struct link_map *link);

/* Mends the file that a call has come from. It takes no lock of the loader's, and is quick for a known caller. */
void ipm_references_mend_caller(uintptr_t caller);

/* Another library may come to lie where an unloaded one did. */
void ipm_references_forget_callers(void);
