"""Memory that keeps growing, and the limit that it grows towards."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ipm.model.columns import Floats, Groups, Ints, Table
from ipm.model.profile import Profile, cached_per_profile
from ipm.model.resources import allotments, memory_points

LEAST_GROWTH_BYTES, LEAST_GROWTH_SHARE = 10e6, 0.05
LEAST_SPAN_S = 0.15
LEAST_RUN_S = 0.5  # a shorter run that ended well may be all start-up
WINDOWS = (0.5, 0.75)  # the last shares of a run in which growth is looked for; the first that shows it gives the rate
RELEASE_SHARE = 0.15  # of the run
LEAST_FIT = 0.9  # the correlation of memory with time
LEAST_PACE = 0.3  # of the mean rate, in each part of the window


class Limit(NamedTuple):
    """What the ranks of one host share."""

    bytes: int
    is_hosts: bool  # the host's whole memory, as the job has no lower limit

    @property
    def name(self) -> str:
        return "the host's memory" if self.is_hosts else "the job's limit"


@dataclass(frozen=True, eq=False)
class Growth(Table):
    """One entry for each rank whose memory grew steadily to the end."""

    rank: Ints
    bytes_per_s: Floats


@cached_per_profile
def limits(profile: Profile) -> dict[int, Limit]:
    """By position in `profile.hosts`, where it is known."""
    given, found = allotments(profile), {}
    hosts = profile.host_of(given.rank)
    for at in Groups(hosts).member.tolist():
        of_job, of_host = int(given.limit_bytes[at]), int(given.host_bytes[at])
        if known := [limit for limit in (Limit(of_job, False), Limit(of_host, True)) if limit.bytes]:
            found[int(hosts[at])] = min(known)
    return found


@cached_per_profile
def growth(profile: Profile) -> Growth:
    points = memory_points(profile)
    ranks = Groups(points.rank)
    counts = ranks.size()
    ends = counts.cumsum()
    has_grown = ranks.max(points.resident_bytes) - ranks.min(points.resident_bytes) >= LEAST_GROWTH_BYTES
    rates = np.zeros(len(ranks))
    for at in np.flatnonzero(has_grown).tolist():
        own = slice(ends[at] - counts[at], ends[at])
        time_s, resident = points.time_s[own], points.resident_bytes[own].astype(np.float64)
        time_s, resident = _before_release(time_s, resident)
        rates[at] = next(filter(None, (_steady_rate(time_s, resident, share) for share in WINDOWS)), 0)
    rank = points.rank[ranks.member]
    tasks = profile.tasks.where(profile.task_of(rank))
    return Growth(rank, rates).where((rates > 0) & ((tasks.wall_s >= LEAST_RUN_S) | (tasks.state != "finished")))


def _before_release(time_s: Floats, resident: Floats) -> tuple[Floats, Floats]:
    """Leaves out what follows a peak near the end. A program, or Python for it, may free all before MPI ends."""
    peak = int(resident.argmax())
    kept = slice(peak + 1 if time_s[peak] >= (1 - RELEASE_SHARE) * time_s[-1] else None)
    return time_s[kept], resident[kept]


def _steady_rate(time_s: Floats, resident: Floats, share: float) -> float:
    """0 unless memory rises through the start, the middle and the end of the last `share` of the readings' time."""
    inside = time_s >= (1 - share) * time_s[-1]
    time_s, resident = time_s[inside], resident[inside]
    if len(time_s) < 4 or (span_s := time_s[-1] - time_s[0]) < LEAST_SPAN_S:
        return 0
    across_s, across = time_s - time_s.mean(), resident - resident.mean()
    rate = float(across_s @ across / (across_s @ across_s))
    if rate * span_s < max(LEAST_GROWTH_BYTES, LEAST_GROWTH_SHARE * resident[0]):
        return 0
    quarters = np.array_split(np.arange(len(time_s)), 4)
    steps_s, rises = (np.diff([column[quarter].mean() for quarter in quarters]) for column in (time_s, resident))
    fit = across_s @ across / np.sqrt((across_s @ across_s) * (across @ across))
    return rate if fit >= LEAST_FIT and (rises > LEAST_PACE * rate * steps_s).all() else 0


class Outlook(NamedTuple):
    """Of one host, at its ranks' peaks."""

    limit: Limit
    resident_bytes: int
    seconds_left: float


def outlook(profile: Profile, host: int) -> Outlook | None:
    """None where nothing grows on it, or its limit is unknown."""
    growing, points, limit = growth(profile), memory_points(profile), limits(profile).get(host)
    rate = float(growing.bytes_per_s[profile.host_of(growing.rank) == host].sum())
    if not rate or not limit:
        return None
    points = points.where(profile.host_of(points.rank) == host)
    resident = int(Groups(points.rank).max(points.resident_bytes).sum())
    return Outlook(limit, resident, max(limit.bytes - resident, 0) / rate)
