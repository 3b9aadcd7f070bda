"""Where the time went: CALC, MPI, IO and LBST by rank and region, with rates and percents of peak."""

import math
from dataclasses import dataclass

import numpy as np

from ipm.analyses.waits import row_waits
from ipm.calls import IO_KINDS, Kind
from ipm.columns import Floats, Groups, Ints, Mask, Table, ratio
from ipm.model import SUMMED, Profile, once_a_profile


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
    on_main_thread = rows.thread == 0
    waiting = on_main_thread & (waits > 0) & ~profile.rows_of_kind(Kind.BARRIER, *IO_KINDS)
    wait_s = np.minimum(_by_region(profile, waiting, waits), times.mpi_s)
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
        io_bytes=_by_region(profile, on_main_thread & profile.rows_of_kind(Kind.READ, Kind.WRITE), rows.bytes),
        flops=times.flops,
    )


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
    flops = np.where(np.isnan(regions.max(parts.flops)), np.nan, regions.sum(np.nan_to_num(parts.flops)))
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
