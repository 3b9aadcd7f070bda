"""The finding about the time before MPI_Init."""

from collections.abc import Iterator
from dataclasses import replace

from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.resources.start import starts
from ipm.base.text import format_seconds

SLOW_START = FindingKind("slow_start", "Slow start", "run")
LEAST_S = 0.75  # an interpreter that imports a few packages takes less
LEAST_SHARE = 0.1


def slow_start(job: Diagnosis) -> Iterator[Finding]:
    """MPI_Init waits for the last rank, so the job loses that rank's time. A busy machine alone is no slow start."""
    began = starts(job.profile)
    if not len(began):
        return
    at = int(began.before_init_s.argmax())
    rank, seconds, age_s = (
        int(began.rank[at]),
        float(began.before_init_s[at]),
        began.before_init_s[at] + began.init_s[at],
    )
    share = float(seconds / (age_s + job.wall_s))
    if (began.before_init_s - began.queued_s).max() < LEAST_S or share < LEAST_SHARE:
        return
    problem = (
        f"Rank {rank} ran for {format_seconds(seconds)} before it called MPI_Init, against a wall time of "
        f"{format_seconds(job.wall_s)} after it."
    )
    if began.cpu_s[at] + began.queued_s[at] > seconds / 2:
        problem += " It computed for most of that time."
        advice = "Call MPI_Init first (in Python, import mpi4py.MPI first), so that the profile shows that work."
    else:
        problem += " It slept or waited for files for most of that time."
        advice = (
            "Put libraries and Python packages on a local disk or in one image, and read input after MPI_Init, "
            "where the profile shows it."
        )
    yield replace(job.finding(SLOW_START, problem, advice, seconds=seconds, rank=rank), share=share)
