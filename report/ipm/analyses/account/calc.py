"""Each rank's CALC, split by cause."""

from dataclasses import dataclass

import numpy as np

from ipm.analyses.account import causes
from ipm.analyses.account.output import SampledCalc
from ipm.analyses.account.polling_loops import polling_loops
from ipm.analyses.account.run import Run
from ipm.analyses.profiler_cost import cost_by_task
from ipm.analyses.resources.threads import team_work, thread_counts, usable_threads
from ipm.analyses.samples.cpu_time import by_root
from ipm.analyses.samples.functions import CATEGORY_NAMES
from ipm.model.columns import Floats, Mask, ratio
from ipm.model.parts import CALC, IO
from ipm.model.profile import MAIN

LEAST_MISSING_S = 0.25  # IPM 2 counts MPI's start-up, which idles for nearly as long


@dataclass(frozen=True, eq=False)
class Scheduling:
    """Of each rank's main thread, over the whole run."""

    queued_s: Floats
    is_measured: Mask  # otherwise `queued_s` is all the CPU time that is missing, sleep included
    denied: Floats  # the share of its time awake that it had no CPU
    asleep_s: Floats  # outside file I/O. MPI spins while it waits, so this lies in CALC.


def scheduling(run: Run) -> Scheduling:
    whole, stated_s = run.whole, run.profile.tasks.queued_s
    missing_s = np.nan_to_num(whole.wall_s - whole.part_s[IO] - whole.cpu_s, posinf=0, neginf=0).clip(0)
    is_measured = np.isfinite(stated_s)
    queued_s = np.where(is_measured, stated_s, missing_s * (missing_s > LEAST_MISSING_S))
    denied = np.nan_to_num(ratio(queued_s, np.minimum(whole.cpu_s + queued_s, whole.wall_s))).clip(0, 1)
    return Scheduling(queued_s, is_measured, denied, (missing_s - queued_s).clip(0))


def split_calc(run: Run, scheduled: Scheduling, sampled: SampledCalc) -> dict[str, Floats]:
    """Seconds by cause and rank."""
    calc_s, sampled_s = run.whole.part_s[CALC].clip(0), _by_category(run, sampled)
    span_s, working_s, idle_s = _use_of_cpus(run, scheduled, calc_s)
    split = {causes.NO_CPU: calc_s - span_s, causes.IDLE_THREADS: idle_s, causes.LATENCY: np.zeros(run.ranks)}
    asleep_s, working_s = span_s - working_s, working_s - idle_s
    for category in ("thread_wait", "mpi"):
        spent_s = np.minimum(sampled_s.pop(category), asleep_s)
        split[causes.LOSS_OF_CATEGORY[category]] += spent_s
        asleep_s = asleep_s - spent_s

    loops = polling_loops(run, asleep_s)
    spinning_s, napping_s = np.minimum(loops.spinning_s, working_s), np.minimum(loops.napping_s, asleep_s)
    split[causes.POLLING] = spinning_s + napping_s
    split[causes.PROFILER] = np.minimum((cost_by_task(run.profile) - loops.spinning_s).clip(0), working_s - spinning_s)
    asleep_s, working_s = asleep_s - napping_s, working_s - spinning_s - split[causes.PROFILER]

    # Nothing is known of a pause, so it takes its share of each.
    recorded = 1 - np.nan_to_num(ratio(run.profile.tasks.paused_s, asleep_s + working_s)).clip(0, 1)
    split[causes.SLEEP], working_s = asleep_s * recorded, working_s * recorded
    all_s = np.sum(list(sampled_s.values()), axis=0)
    split[causes.USEFUL_WORK] = working_s * (all_s <= 0)
    for category, seconds in sampled_s.items():
        cause = causes.LOSS_OF_CATEGORY.get(category, causes.USEFUL + category)
        split[cause] = working_s * np.nan_to_num(ratio(seconds, all_s))
    return split


def _use_of_cpus(run: Run, scheduled: Scheduling, calc_s: Floats) -> tuple[Floats, Floats, Floats]:
    """CALC less the time in the queue; how much of that some thread works; and what even shares would save of it."""
    awake_s = (calc_s - scheduled.asleep_s).clip(0)
    working_s = awake_s * (1 - scheduled.denied)
    span_s = calc_s - awake_s + working_s
    has_threads = thread_counts(run.profile, run.open_binaries) > 1
    if not (len(run.profile.samples) or has_threads.any()):
        return span_s, working_s, np.zeros(run.ranks)
    team = team_work(run.profile, run.open_binaries).where(run.profile.times.region == MAIN)
    is_known = (team.is_sampled | has_threads) & np.isfinite(team.work_s + team.span_s)
    span_s = np.where(is_known, team.span_s.clip(0, calc_s), span_s)
    working_s = np.where(is_known, team.work_s.clip(0, span_s), working_s)
    even_s = np.where(is_known, team.work_s.clip(0) / usable_threads(run.profile, run.open_binaries), working_s)
    return span_s, working_s, (working_s - even_s).clip(0)


def _by_category(run: Run, sampled: SampledCalc) -> dict[str, Floats]:
    """CPU seconds in CALC, by category and rank. Of spinning, only the main thread's takes wall time."""
    profile, seconds = run.profile, np.zeros((len(CATEGORY_NAMES), run.ranks))
    if len(profile.samples):
        roots = profile.samples.roots
        root, category, used_s = by_root(profile, sampled.category)
        spins = np.isin(category, [CATEGORY_NAMES.index(name) for name in ("thread_wait", "mpi")])
        counts = ~(roots.aside[root] | (spins & (roots.thread[root] > 0)))
        np.add.at(seconds, (category, profile.task_of(roots.rank[root])), used_s * counts)
    return dict(zip(CATEGORY_NAMES, seconds, strict=True))
