"""Findings about the machine and the profiler. They concern the whole run, and show whatever their share of it."""

import numpy as np

from ipm.analyses.findings.delay import delay_by
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.findings.unexplained import LEAST_WAIT_S, Diagnosis, RegionDiagnosis
from ipm.analyses.trust import losses, pcontrol_can_pause, profiler_cost_s, signs_of_ipm2
from ipm.base.text import counted, format_percent, format_seconds
from ipm.model.absent import UNPROFILED
from ipm.model.columns import Groups, ratio
from ipm.model.parts import CALC, IO
from ipm.model.profile import MAIN, SIZE_LOST

SLOW_HOST = FindingKind("slow_host", "Slow host", "ranks")
STARVED = FindingKind("starved", "Starved of CPU", "ranks")
DISTORTED = FindingKind("distorted", "Distorted profile", "run")
SLOWER = 1.15  # times the other hosts' CALC
LEAST_CPU_SHARE = 0.8
LEAST_MISSING_S = 0.25  # IPM 2 counts MPI's start-up, which idles for nearly as long
TIME_SLICE_S = 0.01  # how long a call may wait merely because its peer is queued for a CPU
COST_SHARE, LEAST_COST_S = 0.02, 0.005


def slow_host(run: RegionDiagnosis) -> Finding | None:
    job, profile, tasks = run.job, run.profile, run.profile.tasks
    if len(profile.hosts) < 2:
        return None
    calc_s = profile.times.part_s[CALC][profile.times.region == MAIN]
    ranks = np.bincount(tasks.host)
    # The lower median, and no host of one rank: a single slow rank says nothing about its host.
    medians = np.lexsort((calc_s, tasks.host))[ranks.cumsum() - ranks + (ranks - 1) // 2]
    host = int(np.where(ranks > 1, calc_s[medians], 0).argmax())
    task, usual_s = int(medians[host]), float(np.median(calc_s[tasks.host != host]))
    if ranks[host] < 2 or calc_s[task] <= SLOWER * usual_s:
        return None
    delay = delay_by(job, task, MAIN, float(calc_s[task] - calc_s.mean()))
    if delay.seconds < LEAST_WAIT_S:
        return None
    delay.explain(job)
    job.calc_s *= np.where(tasks.host == host, usual_s / calc_s[task], 1)[profile.task_of(profile.times.rank)]
    rank, name = int(tasks.rank[task]), profile.hosts[host]
    problem = (
        f"The ranks on host {name}, such as rank {rank}, compute for {format_seconds(calc_s[task])} against "
        f"{format_seconds(usual_s)} elsewhere, and the others wait in {job.call_and_site(delay.cost)}."
    )
    advice = f"Check binding, thread counts and other load on {name}, or whether its ranks get more work."
    return run.finding(SLOW_HOST, rank, delay.seconds, delay.cost, problem, advice)


def starved(run: RegionDiagnosis) -> Finding | None:
    """Explains the scheduler's short delays even where they are too few to report."""
    job, profile, rows = run.job, run.profile, run.profile.rows
    whole = profile.times.where(profile.times.region == MAIN)
    runnable_s = whole.wall_s - whole.part_s[IO]
    is_measured = ~np.isnan(profile.tasks.queued_s)
    queued_s = np.where(is_measured, profile.tasks.queued_s, runnable_s - whole.cpu_s - job.blamed_s)
    awake_s = np.minimum(whole.cpu_s + queued_s, whole.wall_s)
    denied = np.nan_to_num(ratio(queued_s, awake_s))
    is_crowded = (denied > 1 - LEAST_CPU_SHARE) & (is_measured | (queued_s > LEAST_MISSING_S)) & ~job.shares_cores
    if not is_crowded.any():
        return None
    # A rank loses nothing by lacking a CPU while it sleeps, or while it waits for one that is late anyway.
    computing_s = (whole.part_s[CALC] - np.maximum(runnable_s - awake_s, job.blamed_s)).clip(0)
    in_calc_s = np.where(is_crowded, computing_s * denied, 0)
    cost = job.unexplained(waiting=(job.waiting <= TIME_SLICE_S * rows.count) & (is_crowded.mean() >= 0.5))
    job.explain(cost)
    lost_s = np.minimum(in_calc_s + np.bincount(job.task, cost.seconds, job.ranks), queued_s)
    is_starved = is_crowded & (lost_s > np.maximum((1 - LEAST_CPU_SHARE) * runnable_s, LEAST_MISSING_S))
    if not is_starved.any():
        return None
    task = int(np.where(is_starved, lost_s, 0).argmax())
    rank, host = int(whole.rank[task]), profile.hosts[profile.tasks.host[task]]
    others = int(is_starved.sum()) - 1
    likewise = f", and {counted(others, 'other rank')} for under {LEAST_CPU_SHARE:.0%}" if others else ""
    span = "the time that it was ready to run" if is_measured[task] else "its time outside file I/O"
    problem = f"Rank {rank} on {host} had a CPU for only {format_percent(1 - denied[task])} of {span}{likewise}."
    doubt = "" if is_measured[task] else ", or whether the program sleeps"
    advice = f"Check binding, thread counts and other load on that host{doubt}."
    seconds = job.mean(in_calc_s) + cost.mean_s
    return run.finding(STARVED, rank, seconds, cost, problem, advice)


def distorted(run: RegionDiagnosis) -> Finding | None:
    job, profile, rows = run.job, run.profile, run.profile.rows
    cost_s = profiler_cost_s(profile) or 0.0
    problems, advice, rank = losses(profile), [], None
    cost = job.unexplained()
    if job.wall_s and cost_s > max(COST_SHARE * job.wall_s, LEAST_COST_S):
        cost.working += rows.count  # counts in place of seconds, only to say where the calls are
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
    if not problems:
        return None
    return run.finding(DISTORTED, rank, cost_s, cost, " ".join(problems), " ".join(advice))


def _advice_on_lost(job: Diagnosis) -> str:
    rows = job.profile.rows
    folded = (rows.folded >= 1) & (rows.folded <= SIZE_LOST)
    if not folded.any():
        return "Distrust the detail named."
    calls = Groups(rows.call[folded])
    call = job.profile.calls[rows.call[folded][calls.member[calls.sum(rows.count[folded]).argmax()]]]
    return f"Totals are exact, but distrust the sites and sizes of {call} above all, or raise IPM_TABLE_ROWS."
