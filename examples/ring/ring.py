"""Passes every rank's number round a ring and adds them up: ipm run -- mpiexec -n 2 python ring.py"""

import ipm
import numpy as np
from mpi4py import MPI

world = MPI.COMM_WORLD
token = np.array([world.rank + 1.0])
total = 0.0

with ipm.region("ring"):
    for _ in range(world.size):
        world.Sendrecv_replace(token, dest=(world.rank + 1) % world.size, source=(world.rank - 1) % world.size)
        total += token[0]

if world.rank == 0:
    print(f"sum {total:.0f}")
