"""kmeans.py [late] [leak]: k-means on two ranks, with two communicators of one size.

With `late`, rank 0 makes all of the diagnoses. With `leak`, each step keeps a copy of the points.
"""

import sys

import numpy as np
from mpi4py import MPI

CENTRES, DIMENSIONS, DIAGNOSES = 32, 16, 4
world = MPI.COMM_WORLD
model, monitor = world.Dup(), world.Dup()
model.Set_name("model")
monitor.Set_name("monitor")
history = []


def assign(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return ((centres**2).sum(1) - 2 * points @ centres.T).argmin(1)


def update(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((CENTRES, DIMENSIONS + 1))
    for point, label in zip(points[::4], labels[::4], strict=True):
        sums[label, :-1] += point
        sums[label, -1] += 1
    model.Allreduce(MPI.IN_PLACE, sums)
    return sums[:, :-1] / np.maximum(sums[:, -1:], 1)


def diagnose(points: np.ndarray) -> None:
    if "leak" in sys.argv:
        history.append(points.copy())
    for number in range(DIAGNOSES):
        if world.rank == (0 if "late" in sys.argv else number % world.size):
            np.sort(points[::2], axis=None)
    monitor.Allreduce(MPI.IN_PLACE, np.zeros((CENTRES, DIMENSIONS + 1)))


points = np.random.default_rng(world.rank).random((30000, DIMENSIONS))
centres = world.bcast(points[:CENTRES].copy())
for _ in range(20):
    centres = update(points, assign(points, centres))
    diagnose(points)
