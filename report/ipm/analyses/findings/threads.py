"""The finding about compute threads that have no work."""

from collections.abc import Iterator

import numpy as np

from ipm.analyses.account.run import WORTH_SHARE, Scope
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.resources.threads import team_work, thread_counts, usable_threads
from ipm.analyses.samples.cpu_time import by_root
from ipm.analyses.samples.functions import CATEGORY_NAMES, stack_facts
from ipm.base.text import counted, format_percent, format_seconds
from ipm.model.columns import Floats, Groups, Mask, largest
from ipm.model.parts import CALC
from ipm.model.profile import EMPTY_STACK, MAIN, Profile

IDLE_THREADS = FindingKind("idle_threads", "Idle threads", "cores")
LEAST_IDLE_SHARE = 0.15  # of the region's CALC
LEAST_IDLE_S = 0.05


def idle_threads(job: Diagnosis) -> Iterator[Finding]:
    left = _gain_from_sharing(job.profile, job.open_binaries)
    # Without samples, only the whole run's is known.
    for region in [*job.long_regions, Scope(job, MAIN)] if left.any() else ():
        if finding := _idle_in(job, region, region.by_task(left).clip(0)):
            left[region.entries] = 0
            yield finding


def _idle_in(job: Diagnosis, region: Scope, gain_s: Floats) -> Finding | None:
    profile = job.profile
    if (seconds := job.mean(gain_s)) < LEAST_IDLE_S:
        return None
    team, here = team_work(profile, job.open_binaries), profile.times.region == region.number
    # The saving leaves out time in the queue, so the run that it is held against does too.
    queued_s = job.mean((profile.times.part_s[CALC] - team.span_s)[profile.times.region == MAIN])
    if seconds < WORTH_SHARE * (job.wall_s - queued_s):
        return None
    if gain_s.sum() < LEAST_IDLE_SHARE * team.span_s[here & (team.threads > 1)].sum():
        return None
    rank = int(profile.tasks.rank[gain_s.argmax()])
    own = team.where(here & (profile.times.rank == rank))
    threads, share = int(own.threads[0]), float(own.work_s[0] / (own.threads[0] * own.span_s[0]))
    others = int((gain_s > gain_s.max() / 2).sum()) - 1
    problem = (
        f"The {threads} threads of rank {rank} work for {'only' if own.is_sampled[0] else 'at most'} "
        f"{format_percent(share)} of CALC{job.phrase(region.number)}"
        + (f", much as in {counted(others, 'other rank')}." if others else ".")
    )
    advice = "run more ranks with fewer threads each."
    if own.is_sampled[0] and (serial := _serial_functions(region, rank, threads)):
        places = " and ".join(f"{format_seconds(excess_s)} in {name}" for name, excess_s in serial)
        problem += f" One thread works alone for {places}."
        advice = f"Share the work of {serial[0][0]} among the threads, or {advice}"
    elif own.is_sampled[0]:
        advice = f"Share each step's work more evenly among the threads, or {advice}"
    else:
        advice = f"Run it under ipm run, whose samples name the serial function; or {advice}"
    return job.finding(IDLE_THREADS, problem, advice, seconds=seconds, rank=rank, region=region.number)


def _gain_from_sharing(profile: Profile, open_binaries: bool) -> Floats:
    """For each of `profile.times`, without nested regions. Time in which all threads sleep is no loss of theirs."""
    if (thread_counts(profile, open_binaries) < 2).all():
        return np.zeros(len(profile.times))
    team = team_work(profile, open_binaries)
    usable = usable_threads(profile, open_binaries)[profile.task_of(profile.times.rank)]
    gain_s = np.minimum(team.span_s, team.work_s) - team.work_s / usable
    return profile.without_nested(np.nan_to_num(gain_s).clip(0))


def _serial_functions(region: Scope, rank: int, threads: int) -> list[tuple[str, float]]:
    """Where one thread works longer than the others' mean. A library's time goes to the program's function above it."""
    profile, roots = region.profile, region.profile.samples.roots
    facts = stack_facts(profile, region.run.open_binaries)

    def stacks_in(*categories: str) -> Mask:
        return np.isin(facts.category, [CATEGORY_NAMES.index(name) for name in categories])

    own = profile.samples.stacks.innermost(stacks_in("program", "python"))
    function = np.where(own == EMPTY_STACK, facts.function, facts.function[own])
    works = (facts.call == EMPTY_STACK) & ~stacks_in("thread_wait", "mpi")
    chosen = (roots.rank == rank) & region.inside[roots.region] & ~roots.aside
    thread, function, seconds = by_root(profile, np.where(works, function, -1), np.where(chosen, roots.thread, -1))
    if not len(seconds):
        return []
    of_threads = Groups(thread)
    is_busiest = of_threads.index == of_threads.sum(seconds).argmax()
    excess_s = np.bincount(function, np.where(is_busiest, seconds, -seconds / (threads - 1)))
    least_s = max(excess_s.max() / 3, 0.05 * seconds[is_busiest].sum())
    return [
        (str(facts.functions[at]), float(excess_s[at]))
        for at in largest(excess_s, 2).tolist()
        if excess_s[at] >= least_s
    ]
