"""Makes a random tree of communicators. Step N reduces N bytes on its new one, and leaves the members in a file."""

import json
import random
import sys
from pathlib import Path

from mpi4py import MPI

world = MPI.COMM_WORLD
rank, ranks = world.rank, world.size


def members(comm):
    groups = [comm.group, comm.remote_group] if comm.is_inter else [comm.group]
    return sorted(it for group in groups for it in group.Translate_ranks(None, world.group))


def idup(parent):
    child, request = parent.Idup()
    request.Wait()
    return child


def chosen(parent, colours):
    return parent.group.Incl(
        [at for at, it in enumerate(parent.group.Translate_ranks(None, world.group)) if colours[it]]
    )


def between_halves(parent, _colours):
    if parent.size < 2:
        return MPI.COMM_NULL
    half = parent.Split(parent.rank % 2)
    return half.Create_intercomm(0, parent, 1 - parent.rank % 2)


WAYS = [
    lambda parent, _: parent.Dup(),
    lambda parent, _: parent.Dup(MPI.INFO_NULL),
    lambda parent, _: idup(parent),
    lambda parent, colours: parent.Split(colours[rank] % 2, -rank),
    lambda parent, colours: parent.Split(colours[rank] or MPI.UNDEFINED),
    lambda parent, _: parent.Split_type(MPI.COMM_TYPE_SHARED),
    lambda parent, colours: parent.Create(chosen(parent, colours)),
    lambda parent, colours: parent.Create_group(chosen(parent, colours)) if colours[rank] else MPI.COMM_NULL,
    lambda parent, _: parent.Create_cart([max(parent.size - 1, 1)]),
    lambda parent, _: parent.Create_cart(MPI.Compute_dims(parent.size, 2)).Sub([False, True]),
    lambda parent, _: parent.Create_graph([0] * parent.size, []),
    lambda parent, _: parent.Create_dist_graph_adjacent([], []),
    between_halves,
]
WAYS_BETWEEN = [lambda parent: parent.Dup(), idup, lambda parent: parent.Merge()]

draw = random.Random(int(sys.argv[1]))
made, found = [world, world, MPI.COMM_SELF], {}
steps = [*WAYS, *WAYS, between_halves]
draw.shuffle(steps)
for way in steps:
    parent, colours = draw.choice([world, *made[-3:], draw.choice(made)]), [draw.randrange(3) for _ in range(ranks)]
    child = way(parent, colours) if parent else MPI.COMM_NULL
    children = [child]
    if way is between_halves:
        children += [further(child) if child else child for further in WAYS_BETWEEN]
    for child in children:
        size = len(found) + 1
        found[size] = members(child) if child else None
        if child:
            child.Allreduce([bytearray(size), MPI.BYTE], [bytearray(size), MPI.BYTE], MPI.BOR)
            child.Set_name(f"<step> {size} é")
    made.append(children[-1])
Path(f"members.{rank}").write_text(json.dumps(found))
