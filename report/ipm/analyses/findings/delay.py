"""Finds the time that other ranks spent waiting for one that had more to do."""

from dataclasses import dataclass

import numpy as np

from ipm.analyses.findings.unexplained import LEAST_WAIT_S, Cost, Diagnosis, RegionDiagnosis
from ipm.analyses.waits import waits
from ipm.model.calls import Kind
from ipm.model.columns import Floats, Groups, Mask
from ipm.model.parts import LBST, MPI
from ipm.model.profile import NONE


@dataclass
class Delay:
    cost: Cost
    early_s: Floats  # the part that each rank spent in MPI_Finalize
    seconds: float  # a mean over ranks

    def explain(self, job: Diagnosis) -> None:
        job.explain(self.cost)
        job.early_s -= self.early_s


def explained_delay(region: RegionDiagnosis, task: int, excess_s: float) -> Delay | None:
    """None, and nothing explained, unless the others waited for half of the excess and that is worth a finding."""
    job = region.job
    if not job.is_worth(excess_s, LEAST_WAIT_S):
        return None
    delay = delay_by(job, task, region.number, excess_s)
    if delay.seconds < excess_s / 2 or not job.is_worth(delay.seconds, LEAST_WAIT_S):
        return None
    delay.explain(job)
    return delay


def delay_by(job: Diagnosis, task: int, region: int, excess_s: float) -> Delay:
    """Up to `excess_s` per rank of what the others spent in MPI and this rank did not.

    They often wait outside the region that holds the work, so the search widens to those around it.
    """
    profile = job.profile
    cost = job.unexplained()
    wanted = excess_s * job.ranks
    waited = _waited_longer(job, task)
    while region != NONE:
        offered = np.where(profile.rows_inside(region), waited - cost.waiting, 0)
        cost.waiting += (taken := _at_most(offered, wanted))
        wanted -= taken.sum()
        region = profile.regions[region].parent
    early_s = _at_most(_beyond(job.early_s, np.arange(job.ranks) == task, job.ranks), wanted)
    wanted -= early_s.sum()
    # Waiting inside long transfers cannot be told from the rows, but the others' greater total shows it.
    blocking = profile.rows_in_part(MPI, LBST) & ~profile.rows_of_kind(Kind.POLL, Kind.CREATE)
    cost.working += _at_most(_beyond(np.where(blocking, job.working, 0), job.task == task, job.ranks), wanted)
    return Delay(cost, early_s, cost.mean_s + job.mean(early_s))


def _waited_longer(job: Diagnosis, task: int) -> Floats:
    """Judged site by site, since this rank may in turn wait for another elsewhere."""
    rows = job.profile.rows
    chosen = np.flatnonzero(job.waiting > 0)
    sync_point = waits(job.profile).sync_point[chosen]
    keys = (np.where(sync_point < 0, key[chosen], -1) for key in (rows.region, rows.call, rows.site))
    places = Groups(sync_point, *keys)
    own = job.task[chosen] == task
    of_others = np.where(own, 0, job.waiting[chosen])
    others_s, own_s = places.sum(of_others), places.sum(job.waiting[chosen] - of_others)
    share = (1 - own_s * (job.ranks - 1) / np.maximum(others_s, 1e-12)).clip(0)
    longer = np.zeros(len(rows))
    longer[chosen] = of_others * share[places.index]
    return longer


def _beyond(seconds: Floats, own: Mask, ranks: int) -> Floats:
    """The other ranks' seconds, scaled down to what they have more than this one."""
    others = np.where(own, 0, seconds)
    return _at_most(others, others.sum() - seconds[own].sum() * (ranks - 1))


def _at_most(seconds: Floats, most: float) -> Floats:
    total = float(seconds.sum())
    return seconds * (min(max(most, 0) / total, 1) if total > 0 else 0)
