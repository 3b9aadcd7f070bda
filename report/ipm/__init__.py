"""IPM, a lightweight MPI profiler: regions for Python programs, and profiles as tables."""
