"""The ring in platforms/programs, and what its profile must hold in every language and on every MPI."""

from pathlib import Path

from job_facts import mpi_calls, tasks, traffic

PROGRAMS = Path(__file__).parent / "platforms" / "programs"
RING = PROGRAMS / "ring.c"
LAPS = {"MPI_Irecv": (10, 8000), "MPI_Send": (10, 8000), "MPI_Wait": (10, 0)}
MESSAGES = LAPS | {"MPI_Allreduce": (1, 4)}
ALL_CALLS = MESSAGES | dict.fromkeys(["MPI_Init", "MPI_Comm_rank", "MPI_Comm_size", "MPI_Finalize"], (1, 0))


def check_ring(profile, ranks=2, only_these=True):
    """mpi4py makes calls of its own, so its ring is checked without `only_these`."""
    found = tasks(profile)
    assert list(found) == list(range(ranks))
    for task in found.values():
        calls = mpi_calls(task)
        assert calls == ALL_CALLS if only_these else MESSAGES.items() <= calls.items()
    ring = {(rank, (rank + 1) % ranks): (10, 8000) for rank in range(ranks)}
    assert traffic(profile, "sent") == traffic(profile, "received") == ring
