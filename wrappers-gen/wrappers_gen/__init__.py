"""Generates the C that wraps MPI, from the standard, our semantics and the installed mpi.h."""
