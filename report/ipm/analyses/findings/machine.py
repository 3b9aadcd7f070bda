"""Findings about the machine and the profiler. They concern the whole run, and show whatever their share of it."""

from collections.abc import Iterator

import numpy as np

from ipm.analyses.account import causes
from ipm.analyses.account.calc import LEAST_MISSING_S
from ipm.analyses.account.crowding import LEAST_CPU_SHARE
from ipm.analyses.account.delays import Reason
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.findings.hung import standstill
from ipm.analyses.profiler_cost import profiler_cost_s
from ipm.analyses.trust import losses, pcontrol_can_pause, signs_of_ipm2
from ipm.base.text import counted, format_percent
from ipm.model.absent import UNPROFILED
from ipm.model.columns import Floats, Groups, Mask
from ipm.model.parts import IO
from ipm.model.profile import SIZE_LOST

STARVED = FindingKind("starved", "Starved of CPU", "ranks")
DISTORTED = FindingKind("distorted", "Distorted profile", "run")
COST_SHARE, LEAST_COST_S = 0.02, 0.005


def lost_to_cpus(job: Diagnosis, chosen: Mask) -> tuple[Floats, Floats, float]:
    """What these ranks' lack of CPUs costs: each of them, the calls by row, and the job."""
    books = job.books
    in_calc_s, others = books.calc_s[causes.NO_CPU] * chosen, books.crowded.lacks_cpu & ~chosen
    cost = books.in_queue * ~others[job.task] if chosen.sum() > others.sum() else books.in_queue * chosen[job.task]
    for delay in books.delays:
        if delay.reason == Reason.WORK:
            # Where the queue was not measured, a late rank's missing CPU time may be the sleep that makes it late.
            excess_s = np.nan_to_num(delay.spent_s - np.nanmin(delay.spent_s))
            in_calc_s = (in_calc_s - excess_s * ~books.scheduled.is_measured).clip(0)
    delays = [delay for delay in books.delays if delay.reason == Reason.NO_CPU and chosen[delay.task]]
    seconds = job.mean(in_calc_s) + job.mean(cost) + sum(delay.seconds for delay in delays)
    return (in_calc_s + job.by_task(cost)) * chosen, sum((delay.waited for delay in delays), cost), seconds


def starved(job: Diagnosis) -> Iterator[Finding]:
    profile, scheduled, crowded = job.profile, job.books.scheduled, job.books.crowded
    if not (chosen := crowded.lacks_cpu & (crowded.pressure == 1)).any():
        return
    lost_s, cost, seconds = lost_to_cpus(job, chosen)
    least_s = np.maximum((1 - LEAST_CPU_SHARE) * (job.whole.wall_s - job.whole.part_s[IO]), LEAST_MISSING_S)
    if not (is_starved := np.minimum(lost_s, scheduled.queued_s) > least_s).any():
        return
    task, others = int((lost_s * is_starved).argmax()), int(is_starved.sum()) - 1
    rank, host, is_measured = job.rank(task), profile.hosts[profile.tasks.host[task]], scheduled.is_measured[task]
    likewise = f", and {counted(others, 'other rank')} for under {LEAST_CPU_SHARE:.0%}" if others else ""
    span = "the time that it was ready to run" if is_measured else "its time outside file I/O"
    share = format_percent(1 - scheduled.denied[task])
    problem = f"Rank {rank} on {host} had a CPU for only {share} of {span}{likewise}."
    doubt = "" if is_measured else ", or whether the program sleeps"
    advice = f"Check binding, thread counts and other load on that host{doubt}."
    yield job.finding(STARVED, problem, advice, seconds=seconds, rank=rank, cost=cost)


def distorted(job: Diagnosis) -> Iterator[Finding]:
    profile, rows = job.profile, job.profile.rows
    cost_s = profiler_cost_s(profile) or 0.0
    problems, advice, rank = losses(profile), [], None
    cost = None
    if job.wall_s and cost_s > max(COST_SHARE * job.wall_s, LEAST_COST_S):
        cost = rows.count.astype(np.float64)  # counts in place of seconds, only to say where the calls are
        rank = job.busiest_rank(cost)
        problems.append(
            f"The profiler itself took about {format_percent(cost_s / job.wall_s)} of the run, as the calls are "
            f"many and short: most are on rank {rank}, and in {job.call_and_site(cost)}."
        )
        remedy = ", or pause recording around them with MPI_Pcontrol(0)" if pcontrol_can_pause(profile.job) else ""
        advice.append(f"Distrust the times of short calls{remedy}.")
    if signs := signs_of_ipm2(profile):
        problems += signs
        advice.append("If the program was written for IPM 2, set IPM_PCONTROL=ipm2.")
    if profile.lost:
        advice.append(_advice_on_lost(job))
    if profile.job.partial:
        advice.append(
            f"The numbers cover only the ranks{' and the time' if profile.cut_short else ''} that were recorded."
        )
    if UNPROFILED in profile.job.absent.by_reason():
        advice.append("To see all, load the library on every rank, from a folder that every node has.")
    # The finding of a hang already says that the ranks did not finish.
    is_told = len(problems) == 1 and standstill(profile) is not None
    if problems and not is_told:
        yield job.finding(DISTORTED, " ".join(problems), " ".join(advice), seconds=cost_s, rank=rank, cost=cost)


def _advice_on_lost(job: Diagnosis) -> str:
    rows = job.profile.rows
    folded = (rows.folded >= 1) & (rows.folded <= SIZE_LOST)
    if not folded.any():
        return "Distrust the detail named."
    calls = Groups(rows.call[folded])
    call = job.profile.calls[rows.call[folded][calls.member[calls.sum(rows.count[folded]).argmax()]]]
    return f"Totals are exact, but distrust the sites and sizes of {call} above all, or raise IPM_TABLE_ROWS."
