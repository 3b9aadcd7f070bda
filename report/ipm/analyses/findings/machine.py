"""Findings about the machine and the profiler. They concern the whole run, and show whatever their share of it."""

import numpy as np

from ipm.analyses.findings.delay import delay_by
from ipm.analyses.findings.finding import Finding
from ipm.analyses.findings.ledger import LEAST_WAIT_S, Ledger
from ipm.analyses.trust import losses, profiler_cost_s
from ipm.columns import Groups, ratio
from ipm.model import MAIN
from ipm.text import counted, format_percent, format_seconds

SLOW_HOST = 1.15  # times the other hosts' CALC
LEAST_CPU_SHARE = 0.8
LEAST_MISSING_S = 0.25  # IPM 2 counts MPI's start-up, which idles for nearly as long
COST_SHARE, LEAST_COST_S = 0.02, 0.005


def slow_host(ledger: Ledger) -> Finding | None:
    profile, tasks = ledger.profile, ledger.profile.tasks
    if len(profile.hosts) < 2:
        return None
    calc_s = profile.times.calc_s[profile.times.region == MAIN]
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
    profile = ledger.profile
    whole = profile.times.where(profile.times.region == MAIN)
    runnable_s = whole.wall_s - whole.io_s
    missing_s = runnable_s - whole.cpu_s - ledger.blamed_s
    is_starved = (missing_s > (1 - LEAST_CPU_SHARE) * runnable_s) & (missing_s > LEAST_MISSING_S)
    if not is_starved.any():
        return None
    missing_s = np.where(is_starved, missing_s, 0)
    # Sleep takes CPU time from CALC alone. Ranks that lack more than that were kept off their cores inside MPI too,
    # and where most were, they waited for each other because of it.
    kept_off = missing_s > 1.2 * whole.calc_s
    kept_off &= kept_off.mean() > 0.5
    calc_s = (whole.calc_s - ledger.blamed_s).clip(0)
    in_calc_s = np.where(kept_off, calc_s * ratio(missing_s, runnable_s), np.minimum(missing_s, calc_s))
    waited_s = np.maximum(np.bincount(ledger.task, ledger.waiting, ledger.ranks), 1e-12)
    claim = ledger.claim()
    claim.waiting += (
        ledger.waiting * np.where(kept_off, 1, ((missing_s - in_calc_s) / waited_s).clip(0, 1))[ledger.task]
    )
    seconds = ledger.mean(in_calc_s) + ledger.mean(claim.seconds)
    if seconds < LEAST_WAIT_S:
        return None
    ledger.settle(claim)
    task = int(missing_s.argmax())
    rank, host = int(whole.rank[task]), profile.hosts[profile.tasks.host[task]]
    others = int(is_starved.sum()) - 1
    likewise = f", and {counted(others, 'other rank')} for under {LEAST_CPU_SHARE:.0%}" if others else ""
    problem = (
        f"Rank {rank} on {host} had a CPU for only {format_percent(whole.cpu_s[task] / runnable_s[task])} of its time "
        f"outside file I/O{likewise}."
    )
    advice = "Check binding, thread counts and other load on that host, or whether the program sleeps."
    return ledger.finding("starved", MAIN, rank, seconds, claim, problem, advice)


def distorted(ledger: Ledger) -> Finding | None:
    profile, rows = ledger.profile, ledger.profile.rows
    cost_s = profiler_cost_s(profile) or 0.0
    problems, advice, rank = losses(profile), [], None
    claim = ledger.claim()
    if cost_s > max(COST_SHARE * ledger.wall_s, LEAST_COST_S):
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
    folded = (rows.folded >= 1) & (rows.folded <= 3)
    if not folded.any():
        return "Distrust the detail named."
    calls = Groups(rows.call[folded])
    call = ledger.profile.calls[rows.call[folded][calls.member[calls.sum(rows.count[folded]).argmax()]]]
    return f"Totals are exact, but distrust the sites and sizes of {call} above all, or raise IPM_TABLE_ROWS."
