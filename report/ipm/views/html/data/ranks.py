"""Balance across ranks and hosts, memory and the timeline."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ipm.analyses.breakdown import Parts, breakdown
from ipm.analyses.timeline import job_timeline
from ipm.model.columns import Floats, Groups, Ints, ratio
from ipm.model.profile import Profile
from ipm.views.html.data.encoding import Json, Limits, column, largest, number, short, table

PARTS = ("calc", "io", "mpi", "wait", "lbst", "wall")
OUTLIERS = 5
TIMELINE_ROWS = 32


def part_columns(parts: Parts) -> dict[str, Floats]:
    return {name: getattr(parts, f"{name}_s") for name in PARTS}


def spread(values: Floats, ranks: Ints) -> Json | None:
    """Least, mean and most, with the ranks that have them, and quantiles."""
    known = np.isfinite(values)
    if not known.any():
        return None
    values, ranks = values[known], ranks[known]
    ordered = np.sort(values)
    shares = {"least": 0, "low": 0.05, "median": 0.5, "high": 0.95, "most": 1}
    at = np.interp(list(shares.values()), np.linspace(0, 1, len(ordered)), ordered)
    ends = {"leastRank": int(ranks[values.argmin()]), "mostRank": int(ranks[values.argmax()])}
    return {**dict(zip(shares, column(at), strict=True)), "mean": number(values.mean()), **ends}


def _greatest_of_runs(values: Floats, columns: int) -> Ints:
    """Thins out to one of each run of neighbours. Unlike their mean, their greatest hides no outlier."""
    return Groups(np.arange(len(values)) // math.ceil(len(values) / columns)).argmax(np.nan_to_num(values))


def balance(profile: Profile, region: int, limits: Limits) -> Json:
    entered = profile.times.region == region
    parts, cpu_s = breakdown(profile).where(entered), profile.times.cpu_s[entered]
    seconds, work_s = part_columns(parts), parts.calc_s + parts.io_s
    host = profile.tasks.host[profile.task_of(parts.rank)]

    def ranks(chosen: NDArray[Any]) -> Json:
        names = [profile.hosts[index] for index in host[chosen]]
        picked = {name: values[chosen] for name, values in seconds.items()}
        return table(len(parts), rank=parts.rank[chosen], host=names, **picked)

    by_work = largest(work_s, len(parts))
    data = {
        "spread": {name: spread(values, parts.rank) for name, values in {**seconds, "cpu": cpu_s}.items()},
        "ranks": ranks(_greatest_of_runs(work_s, limits.columns)),
        "hosts": _hosts(profile, host, seconds, limits),
    }
    if len(parts) > 2 * OUTLIERS:
        data["outliers"] = ranks(np.concatenate([by_work[:OUTLIERS], by_work[-OUTLIERS:]]))
    return data


def _hosts(profile: Profile, host: Ints, seconds: dict[str, Floats], limits: Limits) -> Json:
    hosts = Groups(host)
    means = {name: hosts.sum(values) / hosts.size() for name, values in seconds.items()}
    kept = largest(means["calc"] + means["io"], limits.rows)
    names = [profile.hosts[index] for index in host[hosts.member[kept]]]
    return table(len(hosts), host=names, ranks=hosts.size()[kept], **{name: mean[kept] for name, mean in means.items()})


def memory(profile: Profile, limits: Limits) -> Json | None:
    tasks = profile.tasks.where(profile.tasks.memory_bytes > 0)
    if not len(tasks):
        return None
    shown = _greatest_of_runs(tasks.memory_bytes, limits.columns)
    hosts = Groups(tasks.host)
    host_bytes = hosts.sum(tasks.memory_bytes)
    kept = largest(host_bytes, limits.rows)
    return {
        "total": number(tasks.memory_bytes.sum()),
        "spread": spread(tasks.memory_bytes, tasks.rank),
        "ranks": table(len(tasks), rank=tasks.rank[shown], bytes=tasks.memory_bytes[shown]),
        "hosts": table(
            len(hosts),
            host=[profile.hosts[index] for index in tasks.host[hosts.member[kept]]],
            ranks=hosts.size()[kept],
            bytes=host_bytes[kept],
            most=hosts.max(tasks.memory_bytes)[kept],
        ),
    }


def counters(profile: Profile, region: int) -> list[Json]:
    """Hardware counters and declared flops, across ranks."""
    counted = profile.counters.where(profile.counters.region == region)
    found = []
    for name in sorted(set(counted.name)):
        same = counted.where(counted.name == name)
        found.append({"name": short(name), "total": number(same.value.sum()), **(spread(same.value, same.rank) or {})})
    return found


def timeline(profile: Profile) -> Json | None:
    line = job_timeline(profile)
    if line is None:
        return None
    parts = {"calc": line.calc_s, "io": line.io_s, "mpi": line.mpi_s, "lbst": line.lbst_s}
    running_s = line.calc_s + line.io_s + line.mpi_s + line.lbst_s
    # A bin's whole height stands for all ranks, so ranks that have ended leave a gap.
    full_s = running_s.max(axis=0)
    shown = _greatest_of_runs((line.calc_s + line.io_s).sum(axis=1), TIMELINE_ROWS)
    return {
        "step": line.step_s,
        "end": profile.job.wall_s,
        "mean": table(**{name: ratio(seconds.mean(axis=0), full_s) for name, seconds in parts.items()}),
        "ranks": table(len(line.rank), rank=line.rank[shown]),
        "strips": [table(**{name: ratio(seconds[at], full_s) for name, seconds in parts.items()}) for at in shown],
    }
