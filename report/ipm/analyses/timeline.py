"""How the four parts moved over the run, on one time axis for all ranks."""

import math
from dataclasses import dataclass

import numpy as np

from ipm.model.columns import Floats, Ints
from ipm.model.profile import Profile

MOST_BINS = 64


@dataclass(frozen=True)
class JobTimeline:
    """Seconds by rank (rows) and bin (columns). After its end, a rank has none in any part."""

    step_s: float
    rank: Ints
    calc_s: Floats
    mpi_s: Floats
    io_s: Floats
    lbst_s: Floats


def job_timeline(profile: Profile) -> JobTimeline | None:
    """Ranks' steps differ by powers of two, so the longest serves all. None where no rank kept a timeline."""
    timelines = {rank: line for rank, line in sorted(profile.timelines.items()) if line.step_s > 0}
    if not timelines or not profile.job.wall_s > 0:
        return None
    ranks = np.array(list(timelines))
    wall_s = profile.tasks.wall_s[profile.task_of(ranks)]
    step_s = max(line.step_s for line in timelines.values())
    while wall_s.max() > MOST_BINS * step_s:
        step_s *= 2
    bins = max(math.ceil(wall_s.max() / step_s), 1)

    parts = np.zeros((3, len(ranks), bins))
    for row, line in enumerate(timelines.values()):
        for part, microseconds in zip(parts, (line.mpi, line.io, line.lbst), strict=True):
            middles_s = (np.arange(len(microseconds)) + 0.5) * line.step_s
            part[row] = np.bincount(np.minimum(middles_s // step_s, bins - 1).astype(int), microseconds / 1e6, bins)
    running_s = (wall_s[:, None] - step_s * np.arange(bins)).clip(0, step_s)
    return JobTimeline(step_s, ranks, (running_s - parts.sum(axis=0)).clip(0), *parts)
