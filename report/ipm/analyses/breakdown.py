"""Where the time went: each part by rank and region, with rates and percents of peak."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ipm.analyses.payloads import row_entries
from ipm.analyses.waits import row_waits
from ipm.model.calls import Kind
from ipm.model.columns import Floats, Groups, Ints, Mask, Table, ratio
from ipm.model.parts import CALC, IO, LBST, MPI
from ipm.model.profile import MAIN, SUMMED, Profile, cached_per_profile

Node = TypeVar("Node")


@dataclass(frozen=True, eq=False)
class TimeSpent(Table):
    """Seconds, bytes and flops of one rank. A region includes those nested in it; what is unknown is NaN."""

    wall_s: Floats
    part_s: dict[str, Floats]
    wait_s: Floats  # the MPI time spent waiting for other ranks
    io_bytes: Floats  # moved in IO time, so by the thread that initialised MPI
    flops: Floats

    @property
    def io_mb_per_s(self) -> Floats:
        return ratio(np.where(self.io_bytes > 0, self.io_bytes / 1e6, np.nan), self.part_s[IO])

    @property
    def gflops(self) -> Floats:
        return ratio(self.flops / 1e9, self.wall_s)

    def percents_of_peak(self, peak_gflops: float | None) -> dict[str, Floats]:
        """Against one rank's peak, over the wall time, over CALC, and over CALC + MPI."""
        calc_s = self.part_s[CALC]
        spans = {"pct_peak": self.wall_s, "pct_peak_calc": calc_s, "pct_peak_calc_mpi": calc_s + self.part_s[MPI]}
        at_peak_s = self.flops / (1e9 * (peak_gflops or math.nan))
        return {name: 100 * ratio(at_peak_s, seconds) for name, seconds in spans.items()}


@dataclass(frozen=True, eq=False)
class RegionMeans(TimeSpent):
    """One entry for each of `profile.regions`: the mean over the ranks that entered it."""

    ranks: Ints
    longest_s: Floats  # the wall time of its slowest rank


@cached_per_profile
def breakdown(profile: Profile) -> TimeSpent:
    """One entry for each of `profile.times`."""
    rows, times = profile.rows, profile.times
    waits = row_waits(profile)
    waiting = (rows.thread == 0) & (waits > 0) & profile.rows_in_part(MPI)
    wait_s = np.minimum(_by_region(profile, waiting, waits), times.part_s[MPI])
    terse = np.bincount(profile.task_of(rows.rank), rows.folded != SUMMED, len(profile.tasks)) == 0
    wait_s[terse[profile.task_of(times.rank)] & (times.part_s[MPI] > 0)] = np.nan
    io_bytes = _by_region(profile, profile.rows_of_kind(Kind.READ, Kind.WRITE), rows.bytes * on_main_thread(profile))
    return TimeSpent(times.wall_s, times.part_s, wait_s, io_bytes, times.flops)


def on_main_thread(profile: Profile) -> Floats | Mask:
    """Each row's share that is wall time. A terse profile adds up the threads, and only the parts tell how."""
    rows, times = profile.rows, profile.times
    mixed = (rows.folded == SUMMED) & (profile.tasks.threads > 1)[profile.task_of(rows.rank)]
    is_main: Mask = rows.thread == 0
    if not mixed.any():
        return is_main
    share, entry = is_main.astype(np.float64), row_entries(profile)
    for together in [(MPI, LBST), *((part,) for part in profile.parts if part not in (CALC, MPI, LBST))]:
        chosen, part_s = mixed & profile.rows_in_part(*together), np.sum([times.part_s[it] for it in together], axis=0)
        all_threads_s = np.bincount(entry[chosen], rows.seconds[chosen], len(times))
        share[chosen] = np.fmin(ratio(profile.without_nested(part_s).clip(0), all_threads_s), 1)[entry[chosen]]
    return share


def _by_region(profile: Profile, chosen: Mask, values: Floats | Ints) -> Floats:
    entry = profile.time_of(profile.rows.rank[chosen], profile.rows.region[chosen])
    return profile.with_nested(np.bincount(entry, values[chosen], len(profile.times)).astype(np.float64))


@cached_per_profile
def region_means(profile: Profile) -> RegionMeans:
    spent = breakdown(profile)
    regions = Groups(profile.times.region)
    ranks = regions.size()
    # A rank that declared no flops where others did has done none.
    flops = regions.sum_of_known(spent.flops)
    return RegionMeans(
        flops=flops / ranks,
        ranks=ranks,
        longest_s=regions.max(spent.wall_s),
        part_s={part: regions.sum(seconds) / ranks for part, seconds in spent.part_s.items()},
        **{name: regions.sum(getattr(spent, name)) / ranks for name in ("wall_s", "wait_s", "io_bytes")},
    )


def tree_order(profile: Profile) -> list[int]:
    """Every region, each followed by those nested in it, the longest first."""
    shortest_first = np.argsort(region_means(profile).wall_s, kind="stable").tolist()
    return depth_first({at: None if at == MAIN else profile.regions[at].parent for at in reversed(shortest_first)})


def depth_first(parents: Mapping[Node, Node | None]) -> list[Node]:
    """The nodes of a tree, each followed by those below it. Siblings keep their order; the root's parent is None."""
    children = defaultdict(list)
    for node in reversed(list(parents)):
        children[parents[node]].append(node)
    order, waiting = [], children[None]
    while waiting:
        order.append(waiting.pop())
        waiting += children[order[-1]]
    return order
