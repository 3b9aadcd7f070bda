"""Verdicts on the whole job. They are priced at what the other findings leave, so that none is falsely calm."""

from collections.abc import Iterator

from ipm.analyses.account import causes
from ipm.analyses.account.run import WORTH_SHARE
from ipm.analyses.findings import communication, waiting
from ipm.analyses.findings.advice import Topic, fitting
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.findings.sleep import asleep
from ipm.base.text import format_percent
from ipm.model.parts import LBST, MPI

COMMUNICATION_BOUND = FindingKind("communication_bound", "Bound by communication", "calls")
LITTLE_WORK = FindingKind("little_work", "Little useful work", "ranks")
MOST = 0.5
LEAST_RUN_S = 0.02  # a shorter run is all noise
_ON_MPI = {
    kind.name
    for kind in (
        communication.TINY_MESSAGES,
        communication.LATENCY_BOUND_REDUCTIONS,
        communication.BANDWIDTH_BOUND,
        communication.SETUP_CHURN,
        waiting.MOVING_IMBALANCE,
        waiting.LATE_SENDER,
        waiting.LATE_RECEIVER,
        waiting.UNSEEN_WAIT,
        waiting.POLLING,
    )
}


def overall(job: Diagnosis, found: list[Finding]) -> Iterator[Finding]:
    if bound := _communication_bound(job, found):
        yield bound
    elif not any(finding.share >= WORTH_SHARE for finding in found) and (rest := _little_work(job)):
        yield rest


def _communication_bound(job: Diagnosis, found: list[Finding]) -> Finding | None:
    books = job.books
    cost = books.moving + books.chatter
    is_long = job.wall_s >= LEAST_RUN_S and job.ranks > 1
    # Waiting that is spread too thinly for a finding of its own is a part of the cost of keeping step.
    if not any(finding.kind in _ON_MPI and finding.evidence != "messages" for finding in found):
        cost = cost + books.untraced
    if not is_long or job.mean(cost) <= MOST * job.wall_s:
        return None
    named_s = sum(finding.seconds for finding in found if finding.kind in _ON_MPI)
    in_mpi_s = job.mean(job.whole.part_s[MPI] + job.whole.part_s[LBST])
    problem = (
        f"MPI takes {format_percent(in_mpi_s / job.wall_s)} of the run, and no late rank is to blame. "
        f"Rank {job.busiest_rank(cost)} spends most on it, and the longest call is {job.call_and_site(cost)}."
    )
    advice = fitting(
        job, Topic.MESSAGES, cost, "Give each rank more work, by running fewer ranks, or communicate less."
    )
    seconds = max(job.mean(cost) - named_s, 0)
    return job.finding(COMMUNICATION_BOUND, problem, advice, seconds=seconds, rank=job.busiest_rank(cost), cost=cost)


def _little_work(job: Diagnosis) -> Finding | None:
    account = job.books.by_cause
    losses = {cause: seconds for cause, seconds in account.items() if not cause.startswith(causes.USEFUL)}
    if not job.wall_s or (useful := 1 - sum(losses.values()) / job.wall_s) >= MOST:
        return None
    largest = sorted(losses, key=lambda cause: -losses[cause])
    shares = [
        f"{causes.CAUSES[cause].title} {format_percent(losses[cause] / job.wall_s)}"
        for cause in largest[:3]
        if losses[cause] >= WORTH_SHARE * job.wall_s or cause == largest[0]
    ]
    problem = (
        f"Only {format_percent(max(useful, 0))} of the run is useful work. The largest losses: {', '.join(shares)}."
    )
    if largest[0] == causes.SLEEP:
        return asleep(job, problem, losses[causes.SLEEP])
    advice = f"No rule knows why. Start with the first of these: {causes.CAUSES[largest[0]].meaning}."
    if job.wall_s < LEAST_RUN_S:
        advice = "The run is too short to tell why: profile a longer one."
    return job.finding(LITTLE_WORK, problem, advice, seconds=losses[largest[0]], rank=None)
