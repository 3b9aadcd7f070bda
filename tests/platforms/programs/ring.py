"""The calls of ring.c, with the laps in a region and the sum in one nested in another."""

from array import array

import ipm
from mpi4py import MPI

world = MPI.COMM_WORLD
rank, ranks = world.rank, world.size


@ipm.region("laps")
def lap(tag):
    request = world.Irecv(array("d", [0] * 200), source=MPI.ANY_SOURCE, tag=tag)
    world.Send(array("d", [0] * 100), dest=(rank + 1) % ranks, tag=tag)
    request.Wait()
    ipm.add_flops(100)


for tag in range(10):
    lap(tag)
total = array("i", [0])
with ipm.region("outer"), ipm.region("Σ"):
    world.Allreduce(array("i", [rank]), total)
if rank == 0:
    print("sum", total[0])
