"""Rows and traffic, added up."""

import math
from dataclasses import dataclass

from ipm.analyses.sites import Source, sources
from ipm.analyses.trust import is_terse
from ipm.analyses.waits import row_waits
from ipm.model.columns import Floats, Groups, Ints, Mask, Table
from ipm.model.profile import NONE, Profile, Traffic


@dataclass(frozen=True, eq=False)
class Totals(Table):
    """One entry for each group of rows, in the order of the keys."""

    row: Ints  # one of the group's rows, which gives its key: `profile.rows.call[totals.row]`
    count: Ints
    bytes: Ints
    seconds: Floats
    wait_s: Floats


def totals(profile: Profile, *keys: Ints, chosen: Mask | None = None) -> Totals:
    """Adds up the rows, or the chosen ones, by columns of `profile.rows`: `totals(profile, rows.region, rows.call)`."""
    rows = profile.rows
    picked = slice(None) if chosen is None else chosen.nonzero()[0]
    groups = Groups(*(key[picked] for key in keys))
    sums = (groups.sum(column[picked]) for column in (rows.count, rows.bytes, rows.seconds, row_waits(profile)))
    return Totals(groups.member if isinstance(picked, slice) else picked[groups.member], *sums)


def traffic_totals(sent: Traffic) -> Traffic:
    """One entry for each region, source and destination."""
    groups = Groups(sent.region, sent.source, sent.dest)
    first = sent.where(groups.member)
    return Traffic(first.region, first.source, first.dest, groups.sum(sent.count), groups.sum(sent.bytes))


@dataclass
class SiteTotal:
    call: str
    source: Source | None  # None gathers the calls that have no site
    count: int = 0
    bytes: int = 0
    seconds: float = 0.0
    wait_s: float = 0.0


def site_totals(profile: Profile) -> list[SiteTotal]:
    """Over all ranks, most seconds first. Sites on one line, such as the copies in an unrolled loop, are one."""
    rows = profile.rows
    sums = totals(profile, rows.call, rows.site)
    merged: dict[tuple[object, ...], SiteTotal] = {}
    no_wait_s = math.nan if is_terse(profile) else 0.0
    for at, row in enumerate(sums.row):
        call = profile.calls[rows.call[row]]
        source = None if rows.site[row] == NONE else sources(profile)[rows.site[row]]
        frames = source.frames if source else ()
        lines = ((frame.function, frame.file or frame.module, frame.line or frame.offset) for frame in frames)
        total = merged.setdefault((call, *lines), SiteTotal(call, source, wait_s=no_wait_s))
        total.count += int(sums.count[at])
        total.bytes += int(sums.bytes[at])
        total.seconds += float(sums.seconds[at])
        total.wait_s += float(sums.wait_s[at])
    return sorted(merged.values(), key=lambda total: -total.seconds)
