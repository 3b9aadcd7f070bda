"""write.py rows|columns independent|collective STEPS: computes a block, and writes it with parallel HDF5."""

import contextlib
import sys

import h5py
import numpy as np
from mpi4py import MPI

ROWS, COLUMNS = 40000, 4
world = MPI.COMM_WORLD
layout, mode, steps = sys.argv[1:]
block = np.full((ROWS, COLUMNS), world.rank, dtype="f8")
with h5py.File("out.h5", "w", driver="mpio", comm=world) as file:
    for step in range(int(steps)):
        for _ in range(20):
            block = np.sqrt(np.cos(block) + 1)
        if layout == "rows":
            data = file.create_dataset(f"s{step}", (ROWS * world.size, COLUMNS), "f8")
            part = np.s_[world.rank * ROWS : (world.rank + 1) * ROWS]
        else:
            data = file.create_dataset(f"s{step}", (ROWS, COLUMNS * world.size), "f8")
            part = np.s_[:, world.rank * COLUMNS : (world.rank + 1) * COLUMNS]
        with data.collective if mode == "collective" else contextlib.nullcontext():
            data[part] = block
