"""Balance across ranks and hosts, memory and the timeline."""

import math

import numpy as np

from ipm.analyses.timeline import job_timeline
from ipm.model.columns import Floats, Ints, largest, pick
from ipm.model.profile import Profile
from ipm.tables import breakdown
from ipm.tables import counters as counter_table
from ipm.tables import memory as memory_table
from ipm.tables.records import Columns, Record, length, named, spread
from ipm.views.html.shared.encoding import Json, Limits, number, short, table

OUTLIERS = 5
TIMELINE_ROWS = 32


def time_columns(profile: Profile, times: Columns) -> Columns:
    """Of any form of the breakdown table: wall, each of the profile's parts, and wait."""
    return {f"{name}_s": times[f"{name}_s"] for name in breakdown.time_names(profile)}


def _spread(found: Record | None) -> Json | None:
    if found is None:
        return None
    values = {name: number(found[name]) for name in ("least", "low", "median", "high", "most", "mean")}
    return values | {"leastRank": found["least_rank"], "mostRank": found["most_rank"]}


def _greatest_of_runs(values: Floats, columns: int) -> Ints:
    """Thins out to one of each run of neighbours. Unlike their mean, their greatest hides no outlier."""
    step = math.ceil(len(values) / columns)
    runs = np.pad(np.nan_to_num(values), (0, -len(values) % step), constant_values=-np.inf).reshape(-1, step)
    return np.asarray(step * np.arange(len(runs)) + runs.argmax(axis=1))


def balance(profile: Profile, region: int, limits: Limits) -> Json:
    ranks = breakdown.by_rank(profile, region)
    hosts, spreads = breakdown.by_host(ranks), breakdown.spreads(ranks)

    def listed(times: Columns, chosen: Ints | slice, key: str) -> Json:
        shown = pick(times, chosen)
        names = {key: shown[key], "useful_s": shown["useful_s"], "host": named(profile.hosts, shown["host"])}
        return table(length(times), **names | time_columns(profile, shown))

    data = {
        "spread": {name: _spread(found) for name, found in spreads.items()},
        "ranks": listed(ranks, _greatest_of_runs(ranks["useful_s"], limits.columns), "rank"),
        "hosts": listed(hosts, slice(limits.rows), "ranks"),
    }
    if length(ranks) > 2 * OUTLIERS:
        by_work = largest(ranks["useful_s"])
        data["outliers"] = listed(ranks, np.concatenate([by_work[:OUTLIERS], by_work[-OUTLIERS:]]), "rank")
    return data


def memory(profile: Profile, limits: Limits) -> Json | None:
    ranks = memory_table.by_rank(profile)
    if (across := spread(ranks["bytes"], ranks["rank"])) is None:
        return None
    hosts = memory_table.by_host(ranks)
    shown_ranks = pick(ranks, _greatest_of_runs(ranks["bytes"], limits.columns))
    shown_hosts = pick(hosts, slice(limits.rows))
    return {
        "total": number(across["total"]),
        "spread": _spread(across),
        "ranks": table(length(ranks), rank=shown_ranks["rank"], bytes=shown_ranks["bytes"]),
        "hosts": table(length(hosts), **shown_hosts | {"host": named(profile.hosts, shown_hosts["host"])}),
    }


def counters(profile: Profile, region: int) -> list[Json]:
    """Hardware counters and declared flops, across ranks."""
    return [
        {"name": short(name), "total": number(across["total"]) if across else None, **(_spread(across) or {})}
        for name, across in counter_table.spreads(profile, region).items()
    ]


def timeline(profile: Profile) -> Json | None:
    line = job_timeline(profile)
    if line is None:
        return None
    shown = _greatest_of_runs(line.work_s, TIMELINE_ROWS)
    return {
        "step": line.step_s,
        "end": profile.job.wall_s,
        "mean": table(**line.shares()),
        "ranks": table(len(line.rank), rank=line.rank[shown]),
        "strips": [table(**line.shares(row)) for row in shown],
    }
