"""The waiting that comes from a lack of CPUs."""

from dataclasses import dataclass

import numpy as np

from ipm.analyses.account.calc import Scheduling
from ipm.analyses.account.pool import Pool
from ipm.analyses.account.run import Run
from ipm.analyses.resources.cores import crowds
from ipm.model.columns import Floats, Mask, ratio
from ipm.model.resources import thread_times

LEAST_CPU_SHARE = 0.8
YIELDING_SHARE = 0.25  # of the CPU time, in the kernel
TIME_SLICE_S = 0.01  # how long a call may wait merely because its peer is queued for a CPU


@dataclass(frozen=True, eq=False)
class Crowding:
    """By rank."""

    pressure: Floats  # the CPUs that it and its fellows want, over those that they have; 1 in no crowd
    turns: float  # the most threads that share a CPU
    lacks_cpu: Mask  # in a crowd of the job's own, or through other work


def crowding(run: Run, scheduled: Scheduling) -> Crowding:
    pressure, found = np.ones(run.ranks), crowds(run.profile)
    for crowd in found:
        np.maximum.at(pressure, run.profile.task_of(thread_times(run.profile).rank[crowd.threads]), crowd.pressure)
    turns = max((len(crowd.threads) / crowd.host.room_in(crowd.cpus) for crowd in found), default=1)
    return Crowding(pressure, turns, (pressure > 1) | (scheduled.denied > 1 - LEAST_CPU_SHARE))


def beyond_usual(scheduled: Scheduling, no_cpu_s: Floats, running_s: Floats) -> Floats:
    """A lack of CPUs that all ranks share makes none of them late. This is what each rank lacks beyond that."""
    usual = min(float(np.sort(scheduled.denied)[(len(no_cpu_s) - 1) // 2]), 0.99)
    return np.asarray((no_cpu_s - running_s * usual / (1 - usual)).clip(0) * scheduled.is_measured)


def in_others_turns(pool: Pool, crowded: Crowding, no_cpu_s: Floats, running_s: Floats) -> Floats:
    """A rank that yields its CPU sits in a call while those that share the CPU compute."""
    run, owed_s = pool.run, (running_s * (crowded.pressure - 1) - no_cpu_s).clip(0)
    return pool.take_rows(pool.idle * np.fmin(ratio(owed_s, run.by_task(pool.idle)), 1).take(run.task))


def for_time_slices(pool: Pool, crowded: Crowding, asleep_s: Floats, running_s: Floats) -> Floats:
    """A rank waits for its turn on a CPU at every call, and so do those that it talks to."""
    run = pool.run
    # Ranks that sleep for their work and yield while they wait keep no one from a CPU for long.
    if asleep_s.sum() > running_s.sum() and run.profile.tasks.system_s.sum() > YIELDING_SHARE * run.whole.cpu_s.sum():
        return np.zeros(len(pool.idle))
    is_slowed = (crowded.pressure > 1).take(run.task) | (crowded.lacks_cpu.mean() >= 0.5)
    is_short = pool.idle <= TIME_SLICE_S * crowded.turns * run.profile.rows.count
    return pool.take_rows(pool.idle * (is_slowed & is_short & ~pool.polls))
