"""Resident memory over the run, and its peaks. `host` is a position in `profile.hosts`."""

import numpy as np

from ipm.analyses.resources.memory import limits
from ipm.model.columns import Groups, largest, pick
from ipm.model.profile import Profile
from ipm.model.resources import memory_points
from ipm.tables.records import Columns

LEAST_POINTS = 8


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    return over_time(profile)


def over_time(profile: Profile) -> Columns:
    """A rank that sleeps makes no readings. Where it has few, points that are not `measured` lie between them."""
    points = memory_points(profile)
    counts = Groups(points.rank).size()
    pieces = [(points.rank, points.time_s, points.resident_bytes)]
    for count, end in zip(counts.tolist(), counts.cumsum().tolist(), strict=True):
        if count < LEAST_POINTS:
            own = points.where(slice(end - count, end))
            end_s = max(own.time_s[-1], profile.tasks.wall_s[profile.task_of(own.rank)[0]])
            time_s = np.linspace(0, end_s, LEAST_POINTS - count + 2)[1:-1]
            between = np.interp(time_s, own.time_s, own.resident_bytes).astype(np.int64)
            pieces.append((np.full(len(time_s), own.rank[0]), time_s, between))
    rank, time_s, resident = map(np.concatenate, zip(*pieces, strict=True))
    columns = {
        "rank": rank,
        "time_s": time_s,
        "resident_bytes": resident,
        "measured": np.arange(len(rank)) < len(points),
    }
    return pick(columns, np.lexsort((time_s, rank)))


def host_over_time(profile: Profile, host: int) -> Columns:
    """The sum over a host's ranks. One that has ended counts with its last reading."""
    points = memory_points(profile)
    points = points.where(profile.host_of(points.rank) == host)
    time_s = np.linspace(0, points.time_s.max(initial=0), 64)
    of_ranks = (points.where(points.rank == rank) for rank in np.unique(points.rank))
    total = sum((np.interp(time_s, own.time_s, own.resident_bytes) for own in of_ranks), np.zeros(len(time_s)))
    return {"time_s": time_s, "resident_bytes": total}


def by_rank(profile: Profile) -> Columns:
    """Peaks, where they are known."""
    tasks = profile.tasks
    return pick({"rank": tasks.rank, "host": tasks.host, "bytes": tasks.memory_bytes}, tasks.memory_bytes > 0)


def by_host(profile: Profile) -> Columns:
    """The sums of `by_rank` on each host, the fullest first."""
    ranks, known = by_rank(profile), limits(profile)
    hosts = Groups(ranks["host"])
    host = ranks["host"][hosts.member]
    sums = {"ranks": hosts.size(), "bytes": hosts.sum(ranks["bytes"]), "most": hosts.max(ranks["bytes"])}
    limit = np.array([known[it].bytes if it in known else np.nan for it in host.tolist()], np.float64)
    return pick({"host": host, **sums, "limit": limit}, largest(sums["bytes"]))
