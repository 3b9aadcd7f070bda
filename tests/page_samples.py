"""Made-up jobs that fill every view of the page, or strain its limits."""

from string import ascii_lowercase

import numpy as np
from profile_xml import Row, Task

LATE_RANK = 7


def timeline(step_s, **parts):
    lists = "".join(f"<{part}>{' '.join(map(str, parts.get(part, ())))}</{part}>" for part in ("mpi", "io", "lbst"))
    return f'<timeline step_s="{step_s}">{lists}</timeline>'


def transfers(peer, latency_s, bytes_per_s, region="", call="MPI_Sendrecv"):
    """100 messages of each size; the quickest of them takes just what the model says."""
    times = {size: latency_s + size / bytes_per_s for size in (8 * 4**power for power in range(9))}
    return [Row(call, 200 * least, 100, size, peer, region, least, site="0+1271") for size, least in times.items()]


def halo_job(side=6, ranks_a_host=12):
    """A periodic grid whose rank 7 is 3 s late in `step`, and whose rank 0 writes a file in `output`."""
    tasks = []
    for rank in range(side * side):
        row, column = divmod(rank, side)
        steps = ((0, 1), (0, -1), (1, 0), (-1, 0))
        rows = [Row("MPI_Barrier", 0.001 if rank == LATE_RANK else 3.0, 100, region="step", site="0+12b6")]
        for peer in ((row + down) % side * side + (column + across) % side for down, across in steps):
            speed = (1e-6, 8e9) if peer // ranks_a_host == rank // ranks_a_host else (5e-6, 1e9)
            rows += transfers(peer, *speed, region="step/halo")
        if rank == 0:
            rows.append(Row("write", 0.25, 10, 5_000_000, region="output", file="/scratch/out.dat"))
        idle = [0] * 6 + [0 if rank == LATE_RANK else 1_000_000] * 3
        tasks.append(
            Task(
                {"step": 9.0, "step/halo": 1.0, "output": 0.5},
                rows,
                wall=10.0,
                flops={"step": 9e9},
                host=f"node{rank // ranks_a_host:02}",
                perf={"gbyte": 1 + (rank == 3)},
                extra=timeline(1.024, mpi=[20_000] * 9, lbst=idle),
            )
        )
    return tasks


def lopsided_job(io_s=1.0):
    """Rank 1 computes for 6 s more than rank 0. Both write for `io_s`, and spend 50 ms on messages."""

    def rows(rank):
        return [
            Row("MPI_Barrier", 1e-6 if rank else 6.0),
            Row("write", io_s, 10, 10**7, file=f"/run/out.{rank}"),
            Row("MPI_Sendrecv", 0.04, 100, 10**6, 1 - rank),
            Row("MPI_Allreduce", 0.01, 1000, 8),
        ]

    return [Task(rows=rows(rank), wall=9 + io_s) for rank in range(2)]


def deadlock():
    calling = '<calling call="MPI_Recv" orank="{}" region="0" callsite="0" tid="0" seconds="12.5"/>'
    return [Task(wall=13.0, state="dead", extra=calling.format(1 - rank)) for rank in range(2)]


def crowded_job(regions, sites, files, ranks=2):
    generator = np.random.default_rng(1)

    def word():
        return "".join(generator.choice(list(ascii_lowercase), 80))

    tasks = []
    for rank in range(ranks):
        seconds = iter(generator.uniform(1e-4, 1e-3, regions + sites + files).tolist())
        walls = {f"phase {number}": 1.0 + number for number in range(regions)}
        rows = [Row("MPI_Send", next(seconds), 5, 64, (rank + 1) % ranks, region) for region in walls]
        rows += [Row("MPI_Bcast", next(seconds), 5, 8, 0, site=f"0+{4096 + 16 * site:x}") for site in range(sites)]
        rows += [Row("write", next(seconds), 1, 9, file=f"/data/{word()}") for _ in range(files)]
        tasks.append(Task(walls, rows))
    return tasks
