"""The tables that `ipm export` prints and `ipm.load` returns."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ipm.analyses.breakdown import breakdown
from ipm.analyses.efficiency import efficiency
from ipm.analyses.findings import findings
from ipm.analyses.sites import Place
from ipm.analyses.totals import site_totals, totals, traffic_totals
from ipm.analyses.trust import is_terse
from ipm.base.errors import InputError
from ipm.model.columns import Ints
from ipm.model.profile import NONE, Profile

Value = str | int | float | None
Columns = dict[str, Sequence[Value] | NDArray[Any]]
_PIECE = 4096


def table(profile: Profile, name: str, peak_gflops: float | None = None) -> Columns:
    """`peak_gflops` is one rank's peak."""
    name = name.strip().lower()
    if name == "breakdown":
        return _breakdown(profile, peak_gflops)
    if name not in _OTHERS:
        raise InputError(f"there is no table {name!r}; the tables are {', '.join(TABLE_NAMES)}")
    return _OTHERS[name](profile)


def records(columns: Columns) -> Iterator[dict[str, Value]]:
    """Plain Python values, with None for what is unknown."""
    for start in range(0, len(next(iter(columns.values()))), _PIECE):
        pieces = [_plain(column[start : start + _PIECE]) for column in columns.values()]
        yield from (dict(zip(columns, values, strict=True)) for values in zip(*pieces, strict=True))


def _plain(column: Sequence[Value] | NDArray[Any]) -> list[Value]:
    values = column.tolist() if isinstance(column, np.ndarray) else column
    return [None if isinstance(value, float) and not math.isfinite(value) else value for value in values]


def _names(names: Sequence[str | None], numbers: Ints) -> NDArray[Any]:
    return np.array(names, object)[numbers]


def _labels(profile: Profile, regions: Ints) -> NDArray[Any]:
    return _names([region.label for region in profile.regions], regions)


def _paths(profile: Profile, regions: Ints) -> NDArray[Any]:
    """Tells apart regions that have one label and different parents."""
    return _names([region.name for region in profile.regions], regions)


def _breakdown(profile: Profile, peak_gflops: float | None) -> Columns:
    parts = breakdown(profile)
    parents = [None if region.parent == NONE else profile.regions[region.parent].label for region in profile.regions]
    numbers = ("wall_s", "calc_s", "mpi_s", "io_s", "lbst_s", "wait_s", "io_mb_per_s", "gflops")
    return {
        "rank": parts.rank,
        "region": _labels(profile, parts.region),
        "parent": _names(parents, parts.region),
        **{name: getattr(parts, name) for name in numbers},
        **parts.percents_of_peak(peak_gflops),
        "entries": profile.times.entries,
        "region_path": _paths(profile, parts.region),
    }


def _calls(profile: Profile) -> Columns:
    rows = profile.rows
    sums = totals(profile, rows.rank, rows.region, rows.call)
    return {
        "rank": rows.rank[sums.row],
        "region": _labels(profile, rows.region[sums.row]),
        "call": _names(profile.calls, rows.call[sums.row]),
        "count": sums.count,
        "bytes": sums.bytes,
        "seconds": sums.seconds,
        "wait_s": np.full(len(sums), np.nan) if is_terse(profile) else sums.wait_s,
        "region_path": _paths(profile, rows.region[sums.row]),
    }


def _traffic(profile: Profile) -> Columns:
    sent = traffic_totals(profile.sent)
    return {
        "region": _labels(profile, sent.region),
        "source": sent.source,
        "dest": sent.dest,
        "count": sent.count,
        "bytes": sent.bytes,
        "region_path": _paths(profile, sent.region),
    }


def _files(profile: Profile) -> Columns:
    files = profile.files
    return {
        "path": _names(profile.paths, files.file),
        "rank": files.rank,
        "bytes_read": files.bytes_read,
        "bytes_written": files.bytes_written,
        "seconds": files.read_s + files.write_s + files.meta_s,
        **{name: getattr(files, name) for name in ("reads", "read_s", "writes", "write_s", "metas", "meta_s")},
    }


def _sites(profile: Profile) -> Columns:
    sites = site_totals(profile)
    places: list[Place | None] = [site.source.place if site.source else None for site in sites]
    return {
        "call": [site.call for site in sites],
        **{name: [getattr(place, name, None) for place in places] for name in ("function", "file", "line")},
        **{name: [getattr(site, name) for site in sites] for name in ("count", "bytes", "seconds", "wait_s")},
        "module": [place.module if place else None for place in places],
        "offset": [hex(place.offset) if place else None for place in places],
        "routines": [" > ".join(site.source.routines) or None if site.source else None for site in sites],
        "caller": [str(site.source.caller) if site.source and site.source.caller else None for site in sites],
        "stack": [" < ".join(map(str, site.source.frames)) if site.source else None for site in sites],
    }


def _efficiency(profile: Profile) -> Columns:
    result = efficiency(profile)
    return {
        "region": _labels(profile, result.region),
        "load_balance": result.load_balance,
        "communication": result.communication,
        "parallel": result.parallel,
        "region_path": _paths(profile, result.region),
    }


def _findings(profile: Profile) -> Columns:
    found = findings(profile)
    return {
        "kind": [finding.kind for finding in found],
        "region": [profile.regions[finding.region].label for finding in found],
        **{name: [getattr(finding, name) for finding in found] for name in ("rank", "seconds", "text")},
        "site": [finding.where or None for finding in found],
        "region_path": [profile.regions[finding.region].name for finding in found],
    }


def _counters(profile: Profile) -> Columns:
    counters = profile.counters
    return {
        "rank": counters.rank,
        "region": _labels(profile, counters.region),
        "counter": counters.name,
        "value": counters.value,
        "region_path": _paths(profile, counters.region),
    }


_OTHERS: dict[str, Callable[[Profile], Columns]] = {
    "calls": _calls,
    "traffic": _traffic,
    "files": _files,
    "sites": _sites,
    "efficiency": _efficiency,
    "findings": _findings,
    "counters": _counters,
}
TABLE_NAMES = ("breakdown", *_OTHERS)
