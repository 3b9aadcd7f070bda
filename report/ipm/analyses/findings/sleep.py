"""The finding about ranks that sleep outside MPI and file I/O."""

from collections.abc import Iterator

import numpy as np

from ipm.analyses.account import causes
from ipm.analyses.account.polling_loops import poll_counts
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.base.text import format_percent

SLEEPING = FindingKind("sleeping", "Asleep", "cores")
LEAST_SHARE, LEAST_S = 0.2, 0.1
LONGEST_NAP_S = 0.1
LEAST_WORK = 0.1  # times the sleep; a job with less has its work elsewhere, as on a device


def sleeping(job: Diagnosis) -> Iterator[Finding]:
    """Only the sleep that all ranks have. A rank that sleeps longer than the rest is late."""
    least_s = float(job.books.calc_s[causes.SLEEP].min())
    if least_s >= max(LEAST_SHARE * job.wall_s, LEAST_S) and job.mean(job.books.useful_s) >= LEAST_WORK * least_s:
        yield asleep(job, f"Every rank sleeps for {format_percent(least_s / job.wall_s)} of the run or more.", least_s)


def asleep(job: Diagnosis, problem: str, seconds: float) -> Finding:
    rank = job.rank(job.books.calc_s[causes.SLEEP].argmax())
    advice = (
        f"Rank {rank} sleeps most, outside MPI and file I/O: on a timer, a lock, a child process, a socket or a "
        "device. `ipm top --stacks` shows the line while the job runs."
    )
    polls = (poll_counts(job.profile) * (job.profile.rows.rank == rank)).astype(np.float64)
    if polls.sum() * LONGEST_NAP_S < seconds:
        return job.finding(SLEEPING, problem, advice, seconds=seconds, rank=rank)
    advice = (
        f"Rank {rank} sleeps most, and polls {int(polls.sum()):,} times, above all in {job.call_and_site(polls)}. "
        "If it sleeps between those polls, wait with MPI_Wait or MPI_Probe, or make the naps shorter."
    )
    return job.finding(SLEEPING, problem, advice, seconds=seconds, rank=rank, cost=polls)
