"""Findings about the ranks that others wait for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ipm.analyses.account import causes
from ipm.analyses.account.delays import Delay, Reason
from ipm.analyses.findings.advice import Topic, application_advice, fitting
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.extra_work import extra_work
from ipm.analyses.findings.finding import Finding, FindingKind, Lateness
from ipm.analyses.findings.groups import other_job
from ipm.base.text import counted, format_ranks, format_seconds, named_ranks
from ipm.model.calls import Kind
from ipm.model.columns import Mask
from ipm.model.parts import CALC, IO

LATE_RANK = FindingKind("late_rank", "Late rank", "ranks")
SLOW_HOST = FindingKind("slow_host", "Slow host", "ranks")


def late_ranks(job: Diagnosis) -> Iterator[Finding]:
    for delay in job.books.delays:
        if delay.reason in (Reason.WORK, Reason.WORK_BEFORE_CALL):
            yield _late_rank(job, delay)


def _late_rank(job: Diagnosis, delay: Delay) -> Finding:
    rank, late, spent_s = job.rank(delay.task), latest(delay), delay.spent_s
    excess_s, place = float(spent_s[delay.task] - np.nanmean(spent_s)), job.phrase(delay.region)
    others = ~late & ~np.isnan(spent_s)
    traced, culprit = extra_work(job, delay.region, late, others, excess_s)
    times = f"for {against_the_mean(delay)}"
    kind = LATE_RANK._replace(evidence="functions") if traced else LATE_RANK
    if delay.reason == Reason.WORK_BEFORE_CALL:
        problem = f"Rank {rank} is late{place}: the others wait for it in {job.call_and_site(delay.waited)}."
        advice = f"Move the work before that call off rank {rank}; the call itself is not slow."
    elif difference := other_job(job, delay.region, late, others):
        kind = kind._replace(title="Late group of ranks" if late.sum() > 1 else kind.title)
        problem = (
            f"Rank {rank} is late{place}{_with_fellows(job, late, delay.task)}: it computes {times}, and "
            f"{how_they_wait(job, delay)}. {difference}"
        )
        advice = application_advice(job, Topic.GROUPS) or _more_ranks(job, delay, late, others)
    else:
        problem = (
            f"Rank {rank} is late{place}: it computes {times}{_nearly_as_late(job, late, delay.task)}, and "
            f"{how_they_wait(job, delay)}."
        )
        moved = f"Move work off rank {rank}; the call that they wait in is not slow."
        advice = fitting(job, Topic.BALANCE, delay.waited, moved)
    asleep_s = job.books.calc_s[causes.SLEEP]
    if not traced and others.any() and (longer_s := asleep_s[delay.task] - asleep_s[others].mean()) > excess_s / 2:
        traced = f" It sleeps for {format_seconds(longer_s)} longer than they do, outside MPI and file I/O."
    if job.profile.job.absent:
        advice += " A rank that the profile lacks may be later still."
    return replace(finding_of_delay(job, kind, delay, problem + traced, advice), culprit=culprit)


def finding_of_delay(job: Diagnosis, kind: FindingKind, delay: Delay, problem: str, advice: str) -> Finding:
    rank = job.rank(delay.task)
    found = job.finding(kind, problem, advice, seconds=delay.seconds, rank=rank, region=delay.region, cost=delay.waited)
    part = {Reason.FILE_IO: IO, Reason.WORK_BEFORE_CALL: ""}.get(delay.reason, CALC)
    hidden_s = job.by_task(np.minimum(delay.waited, job.books.hidden))
    return replace(found, lateness=Lateness(part, delay.spent_s, job.by_task(delay.waited), hidden_s))


def latest(delay: Delay) -> Mask:
    """The late rank, and those that are nearly as late."""
    late: Mask = delay.spent_s > 0.8 * delay.spent_s[delay.task] + 0.2 * np.nanmean(delay.spent_s)
    late[delay.task] = True
    return late


def against_the_mean(delay: Delay) -> str:
    mean_s = float(np.nanmean(delay.spent_s))
    compared = int(np.isfinite(delay.spent_s).sum())
    among = f" in its group of {compared:,} ranks" if compared < len(delay.spent_s) else ""
    return f"{format_seconds(delay.spent_s[delay.task])} against a mean of {format_seconds(mean_s)}{among}"


def how_they_wait(job: Diagnosis, delay: Delay) -> str:
    row, rows = job.main_row(delay.waited), job.profile.rows
    if row is None:
        return "the others wait in MPI_Finalize"
    kind, place = job.profile.calls[rows.call[row]].kind, job.call_and_site(delay.waited)
    sent, is_waiting = job.profile.sent, job.by_task(delay.waited) > delay.waited.sum() / job.ranks / 2
    hearers = sent.dest[np.isin(sent.source, job.profile.tasks.rank[latest(delay)])]
    is_passed_on = len(hearers) and not np.isin(job.profile.tasks.rank[is_waiting], hearers).all()
    chain = ", some of them for a neighbour that waits in turn" if is_passed_on and not rows.comm_size[row] else ""
    return f"the others {'poll' if kind == Kind.POLL else 'wait'} in {place}{chain}"


def _fellows(job: Diagnosis, late: Mask, task: int) -> list[int]:
    return [rank for rank in job.profile.tasks.rank[late].tolist() if rank != job.rank(task)]


def _nearly_as_late(job: Diagnosis, late: Mask, task: int) -> str:
    ranks = _fellows(job, late, task)
    return f" ({counted(len(ranks), 'other rank')} nearly as long: {format_ranks(ranks, 4)})" if ranks else ""


def _with_fellows(job: Diagnosis, late: Mask, task: int) -> str:
    return f", like all of {named_ranks(job.profile.tasks.rank[late].tolist())}" if _fellows(job, late, task) else ""


def _more_ranks(job: Diagnosis, delay: Delay, late: Mask, others: Mask) -> str:
    has, ranks = int(late.sum()), int((late | others).sum())
    wanted = min(round(ranks * delay.spent_s[late].sum() / np.nansum(delay.spent_s)), ranks - 1)
    if wanted <= has:
        return f"Share the work of {named_ranks(job.profile.tasks.rank[late].tolist())} with the other ranks."
    return f"Give the late ranks' job about {wanted:,} of the {ranks:,} ranks in place of {has:,}, or make it quicker."


def slow_hosts(job: Diagnosis) -> Iterator[Finding]:
    tasks = job.profile.tasks
    for delay in (delay for delay in job.books.delays if delay.reason == Reason.SLOW_HOST):
        host = tasks.host[delay.task]
        name, usual_s = job.profile.hosts[host], float(np.median(delay.spent_s[tasks.host != host]))
        problem = (
            f"The ranks on host {name}, such as rank {job.rank(delay.task)}, compute for "
            f"{format_seconds(delay.spent_s[delay.task])} against {format_seconds(usual_s)} elsewhere, and "
            f"{how_they_wait(job, delay)}."
        )
        advice = f"Check binding, thread counts and other load on {name}, or whether its ranks get more work."
        yield finding_of_delay(job, SLOW_HOST, delay, problem, advice)
