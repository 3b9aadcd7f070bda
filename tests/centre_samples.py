"""Made-up inputs for the tests and benchmarks of `ipm workload`, `ipm place` and the pages."""

import random
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from ipm.workload.sources import source_at
from ipm.workload.store import writing
from ipm.workload.workers import read_jobs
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


def write_two_years(store, count):
    """A store of so many jobs over 24 months, with long names and ids. A few real records are scaled and renamed."""
    generator = random.Random(2)
    with tempfile.TemporaryDirectory() as folder:
        sources = [source_at(str(path)) for path in write_small_jobs(Path(folder), 12)]
        shapes = [outcome.record for outcome in read_jobs(sources, diagnose=True)]
    records = []
    for number in range(count):
        shape, user = generator.choice(shapes), int(max(count // 200, 12) * generator.random() ** 2)
        start = datetime(2024, 1, 1) + timedelta(days=730.9 * (number + generator.random()) / count)
        scale, name = 1 << generator.randrange(9), APPLICATIONS[(user + generator.randrange(2)) % len(APPLICATIONS)]
        scaled = [
            key for key in shape if key.endswith("_hours") or key in ("ranks", "cores", "used_cores", "recorded_ranks")
        ]
        application = f"{name}_coupled_high_resolution_double_precision.exe" if len(name) > 6 else name
        records.append(
            shape
            | {key: shape[key] * scale for key in scaled}
            | {"causes": [(cause, hours * scale) for cause, hours in shape["causes"]]}
            | {"calls": [(*call[:4], call[4] * scale) for call in shape["calls"]]}
            | {"job": f"{number:032x}", "job_id": f"{90_000_000 + number}.scheduler01.cluster.example"}
            | {"username": f"user{user:03}" + "_of_the_visiting_programme" * (user % 5 == 0)}
            | {"allocation": f"project-{user // 3:02}" + "-earth-and-atmosphere-sciences" * (user // 3 % 4 == 0)}
            | {"application": application, "command": f"/apps/{application} --case {generator.getrandbits(48):x}"}
            | {"start": start, "month": f"{start:%Y-%m}", "path": f"/profiles/{start:%Y/%m/%d}/{number}.ipm.xml"}
        )
    with writing(store) as opened:
        opened.append(records)
    return store


def write_many_regions(path, count, ranks=16):
    """Regions in two levels with long names, each with messages and a barrier for which one rank is late."""
    generator, tasks = random.Random(3), [Task({}, [], host=f"node{rank // 8:02}") for rank in range(ranks)]
    for number in range(count):
        outer = f"component_{number // 30:02}_of_the_coupled_model"
        region, wall = f"{outer}/advance_the_tracers_in_layer_{number:03}", generator.paretovariate(1)
        for rank, task in enumerate(tasks):
            waiting = 1e-4 if rank == number % ranks else wall * 0.3
            task.regions[outer] = task.regions.get(outer, 0) + wall
            task.regions[region] = wall
            task.rows.append(
                Row("MPI_Sendrecv", 1e-3, 50, 4096, (rank + 1) % ranks, region, site=f"0+{4096 + number:x}")
            )
            task.rows.append(Row("MPI_Barrier", waiting, 10, region=region, site="0+12b6"))
    path.write_bytes(profile_xml(tasks))
    return path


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
