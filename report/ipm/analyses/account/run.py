"""A job and its regions, as the account and the findings look at them."""

from functools import cached_property

import numpy as np

from ipm.model.columns import Floats, Groups, Ints, Mask
from ipm.model.parts import CALC, useful_s
from ipm.model.profile import MAIN, Profile

WORTH_SHARE = 0.05  # of the wall time
LEAST_WORK_S = 0.001
LEAST_WAIT_S = 0.02  # one hiccup of the scheduler delays a rank by about as much
MOST_RARE_REGIONS = 20


class Run:
    """A task is a position in `profile.tasks`, and an entry one in `profile.times`."""

    def __init__(self, profile: Profile, open_binaries: bool) -> None:
        self.profile, self.open_binaries = profile, open_binaries
        self.ranks, self.wall_s = len(profile.tasks), profile.job.wall_s
        self.task = profile.task_of(profile.rows.rank)
        self.task_of_entry = profile.task_of(profile.times.rank)
        self.whole = profile.times.where(profile.times.region == MAIN)

    @cached_property
    def long_regions(self) -> list["Scope"]:
        """The regions long enough to hold a finding, inner ones first. The last holds the whole run."""
        times = self.profile.times
        regions = Groups(times.region)
        least_s = max(WORTH_SHARE * self.wall_s, LEAST_WORK_S)
        common = regions.sum(times.wall_s) >= least_s * self.ranks
        # A region of a few ranks can hold up the rest. If every rank has its own, only the busiest are worth a look.
        busy_s = np.where(common, 0, regions.max(useful_s(times.part_s)))
        rare = np.argsort(-busy_s)[:MOST_RARE_REGIONS]
        long_enough = sorted([*np.flatnonzero(common).tolist(), *rare[busy_s[rare] >= least_s].tolist()])
        if not self.profile.has_regions:
            long_enough = [region for region in long_enough if region != MAIN]
        return [Scope(self, region) for region in reversed(long_enough)]

    def is_worth(self, seconds: float, least_s: float = LEAST_WORK_S) -> bool:
        return seconds >= max(WORTH_SHARE * self.wall_s, least_s)

    def mean(self, seconds: Floats | Ints) -> float:
        """Over the ranks, of any column."""
        return float(seconds.sum()) / self.ranks

    def by_task(self, of_rows: Floats | Ints) -> Floats:
        return np.bincount(self.task, of_rows, self.ranks).astype(np.float64)

    def spread(self, of_tasks: Floats, weights: Floats) -> Floats:
        """Shares out each rank's seconds over its entries."""
        total = np.bincount(self.task_of_entry, weights, self.ranks)
        return np.asarray(weights * (of_tasks / np.where(total > 0, total, np.inf))[self.task_of_entry])

    def rank(self, task: int | np.integer) -> int:
        return int(self.profile.tasks.rank[task])


class Scope:
    """A region, with those nested in it."""

    def __init__(self, run: Run, number: int) -> None:
        self.run, self.profile, self.number = run, run.profile, number
        self.inside = self.profile.inside(number)

    @cached_property
    def rows(self) -> Mask:
        return np.asarray((self.profile.rows.thread == 0) & self.profile.rows_inside(self.number))

    @cached_property
    def entries(self) -> Mask:
        return self.inside[self.profile.times.region]

    @cached_property
    def wall_s(self) -> float:
        """A mean over all ranks."""
        return self.run.mean(self.profile.times.wall_s[self.profile.times.region == self.number])

    @cached_property
    def has_long_calls(self) -> bool:
        """Whether its calls, all together, take long enough for a finding."""
        times = self.profile.times
        return self.run.is_worth(self.run.mean((times.wall_s - times.part_s[CALC])[times.region == self.number]))

    def of_rows(self, cost: Floats) -> Floats:
        """Zero for the rows outside it."""
        return cost if self.rows.all() else cost * self.rows

    def by_task(self, own_s: Floats) -> Floats:
        """Each rank's sum of a column of entries that leaves out nested regions."""
        return np.bincount(self.run.task_of_entry, own_s * self.entries, self.run.ranks).astype(np.float64)
