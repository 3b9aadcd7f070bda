"""What the profiler itself cost each rank's main thread."""

import re

import numpy as np

from ipm.model.calls import Call
from ipm.model.columns import Floats, Mask
from ipm.model.parts import CALC
from ipm.model.profile import EMPTY_STACK, MAIN, PROFILER, Profile, Running, cached_per_profile

LEAST_SAMPLED_S = 0.02  # a few samples may fall on a microsecond by chance
# After work that has emptied the caches, a call costs that many times more. Emptying them takes time, hence the share.
COLD_FACTOR, MOST_COLD_SHARE = 8, 0.002
_OURS = re.compile(r"/libipm[.-][^/]*$")


def profiler_cost_s(profile: Profile) -> float | None:
    """A mean over ranks. IPM 2's logs do not say."""
    is_known = ~np.isnan(profile.tasks.call_cost_s)
    return float(cost_by_task(profile)[is_known].mean()) if is_known.any() else None


@cached_per_profile
def cost_by_task(profile: Profile) -> Floats:
    """Samples show it, but the estimate stands where they are too few."""
    rows, tasks, samples = profile.rows, profile.tasks, profile.samples
    calls = np.bincount(profile.task_of(rows.rank), np.where(rows.thread == 0, rows.count, 0), len(tasks))
    warm_s = np.nan_to_num(tasks.call_cost_s) * calls
    calc_s = profile.times.part_s[CALC][profile.times.region == MAIN]
    estimate_s: Floats = warm_s + np.fmin(COLD_FACTOR * warm_s, MOST_COLD_SHARE * calc_s)
    if not len(samples):
        return estimate_s
    chosen = np.flatnonzero(in_profiler(profile)[samples.stack])
    roots = samples.roots.where(samples.root[chosen])
    sampled_s = np.bincount(profile.task_of(roots.rank), samples.seconds[chosen] * (roots.thread == 0), len(tasks))
    return np.maximum(estimate_s, sampled_s * (sampled_s >= LEAST_SAMPLED_S))


@cached_per_profile
def in_profiler(profile: Profile) -> Mask:
    """For each sampled stack. A wrapper's first instructions come before it marks the thread as ours."""
    frames, stacks = profile.samples.frames, profile.samples.stacks

    def under(chosen: list[bool]) -> Mask:
        return np.asarray(stacks.innermost(np.array(chosen)[stacks.frame]) != EMPTY_STACK)

    is_ours = [it == PROFILER or (isinstance(it, Running) and bool(_OURS.search(it.binary.path))) for it in frames]
    return under(is_ours) & ~under([isinstance(it, Call) for it in frames])
