"""Where the time went: CALC, MPI, IO and LBST by rank and region, with rates and percents of peak."""

import math
from dataclasses import dataclass

import numpy as np

from ipm.analyses.payloads import row_entries
from ipm.analyses.waits import row_waits
from ipm.model.calls import IO_KINDS, Kind, kind_of
from ipm.model.columns import Floats, Groups, Ints, Mask, Table, ratio
from ipm.model.profile import SUMMED, Profile, once_a_profile


@dataclass(frozen=True, eq=False)
class Parts(Table):
    """Seconds, bytes and flops of one rank. A region includes those nested in it; what is unknown is NaN."""

    region: Ints
    wall_s: Floats
    calc_s: Floats
    mpi_s: Floats
    io_s: Floats
    lbst_s: Floats
    wait_s: Floats  # the part of mpi_s spent waiting for other ranks
    io_bytes: Floats  # moved in io_s, so by the thread that initialised MPI
    flops: Floats

    @property
    def io_mb_per_s(self) -> Floats:
        return ratio(np.where(self.io_bytes > 0, self.io_bytes / 1e6, np.nan), self.io_s)

    @property
    def gflops(self) -> Floats:
        return ratio(self.flops / 1e9, self.wall_s)

    def percents_of_peak(self, peak_gflops: float | None) -> dict[str, Floats]:
        """Against one rank's peak, over the wall time, over CALC, and over CALC + MPI."""
        spans = {"pct_peak": self.wall_s, "pct_peak_calc": self.calc_s, "pct_peak_calc_mpi": self.calc_s + self.mpi_s}
        at_peak_s = self.flops / (1e9 * (peak_gflops or math.nan))
        return {name: 100 * ratio(at_peak_s, seconds) for name, seconds in spans.items()}


@dataclass(frozen=True, eq=False)
class Breakdown(Parts):
    """One entry for each of `profile.times`."""

    rank: Ints


@dataclass(frozen=True, eq=False)
class RegionMeans(Parts):
    """One entry for each of `profile.regions`: the mean over the ranks that entered it."""

    ranks: Ints
    longest_s: Floats  # the wall time of its slowest rank


@once_a_profile
def breakdown(profile: Profile) -> Breakdown:
    rows, times = profile.rows, profile.times
    waits = row_waits(profile)
    waiting = (rows.thread == 0) & (waits > 0) & ~profile.rows_of_kind(Kind.BARRIER, *IO_KINDS)
    wait_s = np.minimum(_by_region(profile, waiting, waits) + _still_waiting(profile), times.mpi_s)
    terse = np.bincount(rows.rank, rows.folded != SUMMED, profile.job.ranks) == 0
    wait_s[terse[times.rank] & (times.mpi_s > 0)] = np.nan
    return Breakdown(
        rank=times.rank,
        region=times.region,
        wall_s=times.wall_s,
        calc_s=times.calc_s,
        mpi_s=times.mpi_s,
        io_s=times.io_s,
        lbst_s=times.lbst_s,
        wait_s=wait_s,
        io_bytes=_by_region(profile, profile.rows_of_kind(Kind.READ, Kind.WRITE), rows.bytes * on_main_thread(profile)),
        flops=times.flops,
    )


def on_main_thread(profile: Profile) -> Floats | Mask:
    """Each row's share that is wall time. A terse profile adds up the threads, and only the four parts tell how."""
    rows, times = profile.rows, profile.times
    mixed = (rows.folded == SUMMED) & (profile.tasks.threads > 1)[profile.task_of(rows.rank)]
    is_main: Mask = rows.thread == 0
    if not mixed.any():
        return is_main
    share, entry, is_io = is_main.astype(np.float64), row_entries(profile), profile.rows_of_kind(*IO_KINDS)
    for chosen, part_s in ((mixed & is_io, times.io_s), (mixed & ~is_io, times.mpi_s + times.lbst_s)):
        all_threads_s = np.bincount(entry[chosen], rows.seconds[chosen], len(times))
        share[chosen] = np.fmin(ratio(profile.without_nested(part_s).clip(0), all_threads_s), 1)[entry[chosen]]
    return share


def _still_waiting(profile: Profile) -> Floats:
    """In a partial profile, the blocking calls that never returned. They are in no row."""
    blocking = (Kind.SEND, Kind.SENDRECV, Kind.RECEIVE, Kind.WAIT, Kind.ALL_TO_ALL, Kind.ROOTED, Kind.COLLECTIVE)
    stuck = [call for call in profile.calling if call.thread == 0 and kind_of(call.call) in blocking]
    ranks, regions = (np.array([getattr(call, name) for call in stuck], np.int64) for name in ("rank", "region"))
    own_s = np.bincount(profile.time_of(ranks, regions), [call.seconds for call in stuck], len(profile.times))
    return profile.with_nested(own_s.astype(np.float64))


def _by_region(profile: Profile, chosen: Mask, values: Floats | Ints) -> Floats:
    entry = profile.time_of(profile.rows.rank[chosen], profile.rows.region[chosen])
    return profile.with_nested(np.bincount(entry, values[chosen], len(profile.times)).astype(np.float64))


@once_a_profile
def region_means(profile: Profile) -> RegionMeans:
    parts = breakdown(profile)
    regions = Groups(parts.region)
    ranks = regions.size()
    names = ("wall_s", "calc_s", "mpi_s", "io_s", "lbst_s", "wait_s", "io_bytes")
    # A rank that declared no flops where others did has done none.
    flops = regions.sum_of_known(parts.flops)
    return RegionMeans(
        region=parts.region[regions.member],
        flops=flops / ranks,
        ranks=ranks,
        longest_s=regions.max(parts.wall_s),
        **{name: regions.sum(getattr(parts, name)) / ranks for name in names},
    )


def tree_order(profile: Profile) -> list[int]:
    """Every region, each followed by those nested in it, the longest first."""
    wall_s = region_means(profile).wall_s
    children: list[list[int]] = [[] for _ in profile.regions]
    for region in np.argsort(wall_s[1:], kind="stable") + 1:
        children[profile.regions[region].parent].append(int(region))
    order, waiting = [], [0]
    while waiting:
        order.append(waiting.pop())
        waiting += children[order[-1]]
    return order
