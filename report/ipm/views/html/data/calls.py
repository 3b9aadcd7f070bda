"""Calls, call sites and files."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ipm.analyses.sites import sources
from ipm.analyses.totals import totals
from ipm.model.calls import IO_KINDS, Kind
from ipm.model.columns import Groups, Ints, Mask
from ipm.model.profile import MAIN, NONE, Files, Profile, once_a_profile
from ipm.views.html.data.encoding import Json, Limits, largest, table


def _across_ranks(profile: Profile, chosen: Mask, most: int, *keys: Ints) -> tuple[int, Ints, dict[str, NDArray[Any]]]:
    """Adds up rows by `keys`: the number of groups and, for the longest, a row of each and their columns."""
    rows = profile.rows
    each = totals(profile, *keys, rows.rank, chosen=chosen)
    groups = Groups(*(key[each.row] for key in keys))
    seconds, slowest = groups.sum(each.seconds), groups.argmax(each.seconds)
    kept = largest(seconds, most)
    columns = {
        "count": groups.sum(each.count),
        "bytes": groups.sum(each.bytes),
        "seconds": seconds,
        "wait": groups.sum(each.wait_s),
        "ranks": groups.size(),
        "most": each.seconds[slowest],
        "mostRank": rows.rank[each.row[slowest]],
    }
    return len(groups), each.row[slowest[kept]], {name: values[kept] for name, values in columns.items()}


def _names(profile: Profile, row: Ints) -> dict[str, list[str]]:
    """Each row's call, and the part of wall time that it belongs to."""
    parts = {Kind.BARRIER: "lbst", Kind.OTHER: "calc", **dict.fromkeys(IO_KINDS, "io")}
    called = profile.rows.call[row]
    return {
        "call": [profile.calls[call] for call in called],
        "part": [parts.get(kind, "mpi") for kind in profile.call_kinds[called].tolist()],
    }


def calls(profile: Profile, region: int, limits: Limits) -> Json:
    rows = profile.rows
    total, row, columns = _across_ranks(profile, profile.inside(region)[rows.region], limits.rows, rows.call)
    return table(total, **_names(profile, row), **columns)


@once_a_profile
def _lines(profile: Profile) -> Ints:
    """For each row, the first site that reads as its own does: one source line may compile to several calls."""
    first: dict[str, int] = {}
    same = [first.setdefault(f"{source} {source.caller}", site) for site, source in enumerate(sources(profile))]
    return np.array([*same, NONE])[profile.rows.site]


def sites(profile: Profile, region: int, limits: Limits) -> Json:
    rows = profile.rows
    chosen = profile.inside(region)[rows.region] & (rows.site != NONE)
    total, row, columns = _across_ranks(profile, chosen, limits.rows, _lines(profile), rows.call)
    found = [sources(profile)[site] for site in rows.site[row]]
    return table(
        total,
        place=[str(source.place) for source in found],
        path=[source.place.file or source.place.module for source in found],
        via=[" > ".join(source.routines) for source in found],
        caller=[str(source.caller) if source.caller not in (None, source.place) else "" for source in found],
        **_names(profile, row),
        **columns,
    )


def _files_in(profile: Profile, region: int) -> Files:
    """The profile's own totals serve the whole run, as they stay exact when rows are folded."""
    if region == MAIN:
        return profile.files
    rows = profile.rows.where(profile.inside(region)[profile.rows.region] & (profile.rows.file != NONE))
    read, write, meta = (profile.call_kinds[rows.call] == kind for kind in IO_KINDS)
    return Files(
        rank=rows.rank,
        file=rows.file,
        reads=rows.count * read,
        bytes_read=rows.bytes * read,
        read_s=rows.seconds * read,
        writes=rows.count * write,
        bytes_written=rows.bytes * write,
        write_s=rows.seconds * write,
        metas=rows.count * meta,
        meta_s=rows.seconds * meta,
    )


def files(profile: Profile, region: int, limits: Limits) -> Json:
    used = _files_in(profile, region)
    groups = Groups(used.file)
    kept = largest(groups.sum(used.read_s + used.write_s + used.meta_s), limits.rows)
    users = Groups(used.file, used.rank).member
    summed = {
        "accesses": used.reads + used.writes,
        "read": used.bytes_read,
        "written": used.bytes_written,
        "reading": used.read_s,
        "writing": used.write_s,
        "metadata": used.meta_s,
    }
    return table(
        len(groups),
        path=[profile.paths[file] for file in used.file[groups.member[kept]]],
        ranks=np.bincount(groups.index[users], minlength=len(groups))[kept],
        firstRank=groups.min(used.rank)[kept],
        **{name: groups.sum(values)[kept] for name, values in summed.items()},
    )
