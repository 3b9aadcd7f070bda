"""The CALC between one poll and the next, which is waiting and no work."""

from typing import NamedTuple

import numpy as np

from ipm.analyses.account.run import Run
from ipm.analyses.samples.cpu_time import by_root
from ipm.analyses.samples.functions import stack_facts
from ipm.model.calls import Call, Kind
from ipm.model.columns import Floats, Ints, Mask
from ipm.model.parts import MPI
from ipm.model.profile import EMPTY_STACK, Profile

MESSAGES = (Kind.SEND, Kind.SENDRECV, Kind.RECEIVE, Kind.POST, Kind.COLLECTIVE)
LEAST_POLLS_PER_MESSAGE = 5
MORE_POLLS = 3  # times those of the rank that polls least
LONGEST_SPIN_S, LONGEST_NAP_S = 1e-6, 0.02  # for each poll


class Loops(NamedTuple):
    """By rank."""

    spinning_s: Floats
    napping_s: Floats


def poll_counts(profile: Profile) -> Ints:
    return np.where(profile.rows_of_kind(Kind.POLL) & (profile.rows.thread == 0), profile.rows.count, 0)


def polling_loops(run: Run, asleep_s: Floats) -> Loops:
    profile = run.profile
    polls = run.by_task(poll_counts(profile))
    loops = polls > LEAST_POLLS_PER_MESSAGE * run.by_task(profile.rows.count * profile.rows_of_kind(*MESSAGES)).clip(1)
    if not loops.any():
        return Loops(np.zeros(run.ranks), np.zeros(run.ranks))
    timing_s = polls * np.nan_to_num(profile.tasks.call_cost_s)
    spinning_s = np.maximum(timing_s, np.minimum(_sampled_at_polls(run), LONGEST_SPIN_S * polls))
    # What a rank does between polls may be its work, so only a rank that hardly polls can show that it is not.
    quietest = int(polls.argmin())
    naps = loops & (polls > MORE_POLLS * polls[quietest])
    active_s = _time_with_calls(run, naps | (np.arange(run.ranks) == quietest))
    beyond_s = active_s - active_s[quietest] - run.whole.part_s[MPI] - spinning_s
    napping_s = np.maximum(asleep_s - asleep_s[quietest], beyond_s).clip(0, LONGEST_NAP_S * polls)
    return Loops(spinning_s * loops, napping_s * naps)


def _time_with_calls(run: Run, chosen: Mask) -> Floats:
    """For the chosen ranks, the length of the timeline's bins that hold any time in MPI."""
    seconds = np.zeros(run.ranks)
    for task in np.flatnonzero(chosen).tolist():
        if (line := run.profile.timelines.get(run.rank(task))) and MPI in line.part_us:
            seconds[task] = line.step_s * np.count_nonzero(line.part_us[MPI])
    return seconds


def _sampled_at_polls(run: Run) -> Floats:
    """The CPU time in CALC under the lines that poll: in the loop, in a binding, or in the profiler."""
    samples = run.profile.samples
    if not len(samples):
        return np.zeros(run.ranks)
    facts, stacks = stack_facts(run.profile, run.open_binaries), samples.stacks
    polls = np.array([isinstance(it, Call) and it.kind == Kind.POLL for it in samples.frames])[stacks.frame]
    is_line = np.zeros(len(stacks), np.bool_)
    is_line[np.where(facts.script[polls], facts.script[polls], stacks.parent[polls])] = True
    in_loop = (stacks.innermost(is_line) != EMPTY_STACK) & (facts.call == EMPTY_STACK)
    of_main = np.where(samples.roots.thread == 0, run.profile.task_of(samples.roots.rank), -1)
    task, _, seconds = by_root(run.profile, np.where(in_loop, 0, -1), of_main)
    return np.bincount(task, seconds, run.ranks).astype(np.float64)
