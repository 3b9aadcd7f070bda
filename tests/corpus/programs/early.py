"""early.py SECONDS: waits so long before MPI starts, which stands for imports from a slow file system."""

import sys
import time

time.sleep(float(sys.argv[1]))

from mpi4py import MPI  # noqa: E402

for _ in range(5):
    sum(range(3_000_000))
    MPI.COMM_WORLD.Barrier()
