"""The parts of the wall time. A region includes those nested in it."""

from ipm.analyses.breakdown import TimeSpent, breakdown, region_means
from ipm.analyses.efficiency import efficiency
from ipm.model.columns import Groups, largest, pick
from ipm.model.parts import useful_s
from ipm.model.profile import MAIN, NONE, Profile
from ipm.tables.records import Columns, Record, named, spread, with_region_names


def export(profile: Profile, peak_gflops: float | None) -> Columns:
    times = profile.times
    parents = [None if region.parent == NONE else profile.regions[region.parent].label for region in profile.regions]
    columns = {"rank": times.rank, "region": times.region, "parent": named(parents, times.region)}
    columns |= _times_and_rates(breakdown(profile), peak_gflops)
    return with_region_names(profile, columns | {"entries": times.entries})


def _times(spent: TimeSpent) -> Columns:
    return {"wall_s": spent.wall_s, **{f"{part}_s": it for part, it in spent.part_s.items()}, "wait_s": spent.wait_s}


def _times_and_rates(spent: TimeSpent, peak_gflops: float | None) -> Columns:
    rates = {"io_mb_per_s": spent.io_mb_per_s, "gflops": spent.gflops}
    return _times(spent) | rates | spent.percents_of_peak(peak_gflops)


def time_names(profile: Profile) -> list[str]:
    """The times that each form of this table has as NAME_s: wall, each part, and wait."""
    return ["wall", *profile.parts, "wait"]


def by_region(profile: Profile, peak_gflops: float | None = None) -> Columns:
    """One row for each of `profile.regions`: means over the ranks that entered it, and its efficiencies."""
    means, times = region_means(profile), profile.times
    regions = Groups(times.region)
    return {
        **efficiency(profile),
        **_times_and_rates(means, peak_gflops),
        **{name: getattr(means, name) for name in ("ranks", "longest_s", "io_bytes", "flops")},
        "cpu_s": regions.sum(times.cpu_s) / means.ranks,
        "entries": regions.max(times.entries),
        "open": regions.sum(times.open) > 0,
    }


def by_rank(profile: Profile, region: int = MAIN) -> Columns:
    """One row for each rank that entered the region. `host` is a position in `profile.hosts`."""
    entered = profile.times.region == region
    spent, rank = breakdown(profile).where(entered), profile.times.rank[entered]
    return {
        "rank": rank,
        "host": profile.tasks.host[profile.task_of(rank)],
        **_times(spent),
        "cpu_s": profile.times.cpu_s[entered],
        "useful_s": useful_s(spent.part_s),
    }


def by_host(ranks: Columns) -> Columns:
    """The means of `by_rank` on each host, the busiest first."""
    hosts = Groups(ranks["host"])
    means = {name: hosts.sum(column) / hosts.size() for name, column in ranks.items() if name.endswith("_s")}
    return pick({"host": ranks["host"][hosts.member], "ranks": hosts.size(), **means}, largest(means["useful_s"]))


def spreads(ranks: Columns) -> dict[str, Record | None]:
    """Each time of `by_rank` across the ranks."""
    return {name: spread(column, ranks["rank"]) for name, column in ranks.items() if name.endswith("_s")}
