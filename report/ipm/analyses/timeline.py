"""How the parts changed over the run, on one time axis for all ranks."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ipm.model.columns import Floats, Ints, ratio
from ipm.model.parts import CALC, useful_s
from ipm.model.profile import Profile

MOST_BINS = 64


@dataclass(frozen=True)
class JobTimeline:
    """Seconds by rank (rows) and bin (columns). After its end, a rank has none in any part."""

    step_s: float
    rank: Ints
    part_s: dict[str, Floats]

    def shares(self, row: int | None = None) -> dict[str, Floats]:
        """Of each bin, for one rank or as a mean. The rank that ran longest fills a bin, so the others leave a gap."""
        seconds = {part: it.mean(axis=0) if row is None else it[row] for part, it in self.part_s.items()}
        return {part: ratio(it, self._full_s) for part, it in seconds.items()}

    @cached_property
    def _full_s(self) -> Floats:
        return np.asarray(np.sum(list(self.part_s.values()), axis=0).max(axis=0))

    @property
    def work_s(self) -> Floats:
        """Each rank's useful time over the whole run."""
        return np.asarray(useful_s(self.part_s).sum(axis=1))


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

    part_s = {part: np.zeros((len(ranks), bins)) for part in profile.parts}

    @cache
    def bins_of(own_step_s: float, length: int) -> Ints:
        return np.minimum((np.arange(length) + 0.5) * own_step_s // step_s, bins - 1).astype(int)

    for row, line in enumerate(timelines.values()):
        for part, microseconds in line.part_us.items():
            part_s[part][row] = np.bincount(bins_of(line.step_s, len(microseconds)), microseconds / 1e6, bins)
    running_s = (wall_s[:, None] - step_s * np.arange(bins)).clip(0, step_s)
    part_s[CALC] = (running_s - sum(part_s.values())).clip(0)
    return JobTimeline(step_s, ranks, part_s)
