"""Findings about the machine and the profiler. They concern the whole run, and show whatever their share of it."""

import numpy as np

from ipm.analyses.findings.delay import delay_by
from ipm.analyses.findings.finding import Finding
from ipm.analyses.findings.unexplained import LEAST_WAIT_S, Ledger
from ipm.analyses.trust import losses, profiler_cost_s
from ipm.base.text import counted, format_percent, format_seconds
from ipm.model.columns import Groups, ratio
from ipm.model.parts import CALC, IO
from ipm.model.profile import MAIN, SIZE_LOST

SLOW_HOST = 1.15  # times the other hosts' CALC
LEAST_CPU_SHARE = 0.8
LEAST_MISSING_S = 0.25  # IPM 2 counts MPI's start-up, which idles for nearly as long
TIME_SLICE_S = 0.01  # how long a call may wait merely because its peer is queued for a CPU
COST_SHARE, LEAST_COST_S = 0.02, 0.005


def slow_host(ledger: Ledger) -> Finding | None:
    profile, tasks = ledger.profile, ledger.profile.tasks
    if len(profile.hosts) < 2:
        return None
    calc_s = profile.times.part_s[CALC][profile.times.region == MAIN]
    ranks = np.bincount(tasks.host)
    # The lower median, and no host of one rank: a single slow rank says nothing about its host.
    medians = np.lexsort((calc_s, tasks.host))[ranks.cumsum() - ranks + (ranks - 1) // 2]
    host = int((calc_s[medians] * (ranks > 1)).argmax())
    task, usual_s = int(medians[host]), float(np.median(calc_s[tasks.host != host]))
    if ranks[host] < 2 or calc_s[task] <= SLOW_HOST * usual_s:
        return None
    delay = delay_by(ledger, task, MAIN, float(calc_s[task] - calc_s.mean()))
    if delay.seconds < LEAST_WAIT_S:
        return None
    delay.settle(ledger)
    ledger.calc_s *= np.where(tasks.host == host, usual_s / calc_s[task], 1)[profile.task_of(profile.times.rank)]
    rank, name = int(tasks.rank[task]), profile.hosts[host]
    problem = (
        f"The ranks on host {name}, such as rank {rank}, compute for {format_seconds(calc_s[task])} against "
        f"{format_seconds(usual_s)} elsewhere, and the others wait in {ledger.call_and_site(delay.claim)}."
    )
    advice = f"Check binding, thread counts and other load on {name}, or whether its ranks get more work."
    return ledger.finding("slow_host", MAIN, rank, delay.seconds, delay.claim, problem, advice)


def starved(ledger: Ledger) -> Finding | None:
    """Also takes the scheduler's short delays from the ledger where they are too few to report."""
    profile, rows = ledger.profile, ledger.profile.rows
    whole = profile.times.where(profile.times.region == MAIN)
    runnable_s = whole.wall_s - whole.part_s[IO]
    is_measured = ~np.isnan(profile.tasks.queued_s)
    queued_s = np.where(is_measured, profile.tasks.queued_s, runnable_s - whole.cpu_s - ledger.blamed_s)
    awake_s = np.minimum(whole.cpu_s + queued_s, whole.wall_s)
    denied = np.nan_to_num(ratio(queued_s, awake_s))
    is_crowded = (denied > 1 - LEAST_CPU_SHARE) & (is_measured | (queued_s > LEAST_MISSING_S))
    if not is_crowded.any():
        return None
    # A rank loses nothing by lacking a CPU while it sleeps, or while it waits for one that is late anyway.
    computing_s = (whole.part_s[CALC] - np.maximum(runnable_s - awake_s, ledger.blamed_s)).clip(0)
    in_calc_s = np.where(is_crowded, computing_s * denied, 0)
    claim = ledger.claim(waiting=(ledger.waiting <= TIME_SLICE_S * rows.count) & (is_crowded.mean() >= 0.5))
    ledger.settle(claim)
    lost_s = np.minimum(in_calc_s + np.bincount(ledger.task, claim.seconds, ledger.ranks), queued_s)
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
    seconds = ledger.mean(in_calc_s) + ledger.mean(claim.seconds)
    return ledger.finding("starved", MAIN, rank, seconds, claim, problem, advice)


def distorted(ledger: Ledger) -> Finding | None:
    profile, rows = ledger.profile, ledger.profile.rows
    cost_s = profiler_cost_s(profile) or 0.0
    problems, advice, rank = losses(profile), [], None
    claim = ledger.claim()
    if ledger.wall_s and cost_s > max(COST_SHARE * ledger.wall_s, LEAST_COST_S):
        claim.working += rows.count  # never settled: it only says where the calls are
        rank = ledger.busiest_rank(claim)
        problems.append(
            f"The profiler itself took about {format_percent(cost_s / ledger.wall_s)} of the run, as the calls are "
            f"many and short: most are on rank {rank}, and in {ledger.call_and_site(claim)}."
        )
        advice.append("Distrust the times of short calls, or pause recording around them with MPI_Pcontrol(0).")
    if profile.lost:
        advice.append(_advice_on_lost(ledger))
    if profile.job.partial:
        advice.append("The numbers cover only the ranks and the time that were recorded.")
    if not problems:
        return None
    return ledger.finding("distorted", MAIN, rank, cost_s, claim, " ".join(problems), " ".join(advice))


def _advice_on_lost(ledger: Ledger) -> str:
    rows = ledger.profile.rows
    folded = (rows.folded >= 1) & (rows.folded <= SIZE_LOST)
    if not folded.any():
        return "Distrust the detail named."
    calls = Groups(rows.call[folded])
    call = ledger.profile.calls[rows.call[folded][calls.member[calls.sum(rows.count[folded]).argmax()]]]
    return f"Totals are exact, but distrust the sites and sizes of {call} above all, or raise IPM_TABLE_ROWS."
