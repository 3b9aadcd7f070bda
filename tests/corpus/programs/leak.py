"""leak.py keep|free: with `keep`, a rank grows to 600 MB and is then killed, as by the kernel when memory runs out."""

import os
import signal
import sys

from mpi4py import MPI

kept = []
for _ in range(24):
    kept.append(b"x" * 25_000_000)
    sum(range(2_000_000))
    if sys.argv[1] == "free":
        kept.clear()
    MPI.COMM_WORLD.Barrier()
if kept:
    os.kill(os.getpid(), signal.SIGKILL)
