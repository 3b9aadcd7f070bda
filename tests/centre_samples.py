"""Made-up inputs for the tests and benchmarks of `ipm workload` and `ipm place`."""

import random

import numpy as np
from profile_xml import Row, Task, profile_xml

APPLICATIONS = (
    "ocean",
    "lattice",
    "climate",
    "fold",
    "quake",
    "plasma",
    "cosmos",
    "turbine",
    "md",
    "fem",
    "dft",
    "nbody",
)
START = 1_700_000_000
SHAPES = 200


def small_job(generator):
    """A profile of 2 to 8 ranks, most often 2, in which the job's own number is still to be filled in."""
    kind = int(len(APPLICATIONS) * generator.random() ** 2)
    ranks, wall = generator.choice((2, 2, 2, 4, 4, 8)), generator.uniform(600, 20_000)
    size, waiting = 8 << generator.randrange(18), wall * generator.uniform(0.01, 0.08) * (1 + kind % 4)
    tasks = []
    for rank in range(ranks):
        wait_s = waiting if rank else 0.01
        rows = [
            Row("MPI_Init"),
            Row("MPI_Isend", wall / 200, 5000, size, (rank + 1) % ranks, "step/halo", site="0+1200"),
            Row("MPI_Recv", wall / 50, 5000, size, (rank - 1) % ranks, "step/halo", site="0+1240"),
            Row(
                ("MPI_Allreduce", "MPI_Barrier", "MPI_Alltoall")[kind % 3],
                wait_s,
                100,
                (8, 0, size)[kind % 3],
                -1,
                "step",
            ),
            Row("write", wall / 40 * (kind % 3), 4000, 512, file="/scratch/out.dat"),
            Row("MPI_Finalize"),
        ]
        tasks.append(Task({"step": 0.9 * wall, "step/halo": 0.05 * wall}, rows, wall))
    user = f"user{int(30 * generator.random() ** 2):02}"
    return profile_xml(tasks, program=f"/apps/{APPLICATIONS[kind]}", user=user, start=START, job_id="NUMBER")


def write_small_jobs(folder, count):
    """Distinct jobs over a year, a thousand to a subfolder."""
    generator = random.Random(1)
    shapes = [small_job(generator) for _ in range(min(count, SHAPES))]
    paths = []
    for number in range(count):
        start = START + int(365 * 86400 * generator.random() ** 0.7)
        text = shapes[number % SHAPES].replace(b"NUMBER", b"%d" % number).replace(b"%d" % START, b"%d" % start)
        paths.append(folder / str(number // 1000) / f"{number}.ipm.xml")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        paths[-1].write_bytes(text)
    return paths


def halo(side, periodic=False, seed=None):
    """The (source, dest) pairs of a square halo exchange, and each rank's node under 4 x 4 tiles.

    Ranks lie in rows, or are shuffled by `seed`.
    """
    grid = (np.arange(side**2) if seed is None else np.random.default_rng(seed).permutation(side**2)).reshape(
        side, side
    )
    pairs = []
    for lines in (grid, grid.T):
        one, other = (lines, np.roll(lines, 1, axis=0)) if periodic else (lines[1:], lines[:-1])
        pairs += zip(one.ravel().tolist(), other.ravel().tolist(), strict=True)
    tile = np.empty(side**2, int)
    tile[grid] = np.add.outer(np.arange(side) // 4 * side, np.arange(side) // 4)
    return pairs + [(dest, source) for source, dest in pairs], tile


def crossings(pairs, node_of_rank):
    return sum(1 for source, dest in pairs if node_of_rank[source] != node_of_rank[dest])


def write_traffic(path, ranks, pairs, size=1000, hosts=None):
    """A profile in which each (source, dest) of `pairs` is one message of `size` bytes."""
    tasks = [Task(wall=1.0, host=hosts[rank] if hosts else "node00") for rank in range(ranks)]
    for source, dest in pairs:
        tasks[source].rows.append(Row("MPI_Send", 0.0, 1, size, dest))
    path.write_bytes(profile_xml(tasks))
    return path
