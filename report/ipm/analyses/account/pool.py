"""The waiting that has no root cause yet."""

from dataclasses import dataclass

import numpy as np

from ipm.analyses.account.calls import CallTime, finished_early
from ipm.analyses.account.run import Run
from ipm.analyses.waits import waits
from ipm.model.calls import Kind
from ipm.model.columns import Floats, Groups, Ints, Mask, compact, ratio
from ipm.model.io_manners import COLLECTIVE, rows_that_are
from ipm.model.profile import NONE


@dataclass(frozen=True, eq=False)
class Claim:
    """Seconds of the pool that one rank may have caused."""

    idle: Floats  # by row
    hidden: Floats  # by row
    early_s: Floats  # by rank

    @property
    def total_s(self) -> float:
        return float(self.idle.sum() + self.hidden.sum() + self.early_s.sum())


class Pool:
    def __init__(self, run: Run, calls: CallTime, loops_s: Floats) -> None:
        self.run = run
        self.polls = calls.polling > 0
        polls = run.profile.rows.count * self.polls
        self.in_loops = compact(polls * np.nan_to_num(ratio(loops_s, run.by_task(polls))).take(run.task))
        del polls
        self.idle = calls.waiting + calls.polling + self.in_loops
        # Waiting inside long transfers cannot be told from the rows, but the others' greater total shows it.
        self.may_hide = ~run.profile.rows_of_kind(Kind.CREATE) * calls.moving
        self.may_hide += calls.io * rows_that_are(run.profile, COLLECTIVE)
        self.hidden = np.zeros(len(self.idle))  # what has been taken of that
        self.early_s = finished_early(run)

    def take(self, claim: Claim) -> None:
        self.idle -= claim.idle
        self.may_hide -= claim.hidden
        self.hidden = compact(self.hidden + claim.hidden)
        self.early_s -= claim.early_s

    def take_rows(self, seconds: Floats) -> Floats:
        self.idle -= seconds
        return compact(seconds)

    def claim(self, task: int, waiters: Mask, region: int, most_s: float) -> Claim:
        """Up to `most_s` in all of what the waiters spent waiting and this rank did not."""
        run = self.run
        is_own = np.arange(run.ranks) == task
        others = waiters & ~is_own
        idle = self._idle_around(region, task, others, most_s)
        most_s -= float(idle.sum())
        early_s = _at_most((self.early_s - self.early_s[task]).clip(0) * others, most_s)
        hiding_s = run.by_task(self.may_hide)
        beyond = np.nan_to_num(ratio((hiding_s - hiding_s[task]).clip(0), hiding_s)) * others
        return Claim(idle, compact(_at_most(self.may_hide * beyond.take(run.task), most_s - early_s.sum())), early_s)

    def _idle_around(self, region: int, task: int, others: Mask, most_s: float) -> Floats:
        """The others often wait outside the region that holds the work, so the search widens to those around it."""
        profile, chosen = self.run.profile, np.flatnonzero(self.idle > 0)
        waited, taken = self._waited_longer(chosen, task, others), np.zeros(len(chosen))
        while region != NONE:
            taken += _at_most((waited - taken) * profile.rows_inside(region)[chosen], most_s - taken.sum())
            region = profile.regions[region].parent
        idle = np.zeros(len(self.idle))
        idle[chosen] = taken
        return idle

    def _waited_longer(self, chosen: Ints, task: int, others: Mask) -> Floats:
        """Judged site by site, since this rank may in turn wait for another elsewhere."""
        run, rows = self.run, self.run.profile.rows
        sync_point, tasks = waits(run.profile).sync_point[chosen], run.task[chosen]
        keys = (np.where(sync_point < 0, key[chosen], -1) for key in (rows.region, rows.call, rows.site))
        places = Groups(sync_point, *keys)
        visits = Groups(places.index, tasks).member
        visitors = np.bincount(places.index[visits], others[tasks[visits]], len(places))
        own_s = places.sum(self.idle[chosen] * (tasks == task))
        of_others = self.idle[chosen] * others[tasks]
        share = (1 - own_s * visitors / np.maximum(places.sum(of_others), 1e-12)).clip(0)
        return np.asarray(of_others * share[places.index])


def _at_most(seconds: Floats, most: float) -> Floats:
    total = float(seconds.sum())
    return seconds * (min(max(most, 0) / total, 1) if total > 0 else 0)
