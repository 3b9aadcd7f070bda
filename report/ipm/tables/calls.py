"""Calls, of all threads."""

import numpy as np

from ipm.analyses.totals import totals
from ipm.analyses.trust import is_terse
from ipm.analyses.waits import row_waits
from ipm.model.columns import Groups, Ints, Mask, pick, ratio
from ipm.model.profile import MAIN, NO_RANK, Profile
from ipm.tables.records import Columns, named, with_region_names


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    rows = profile.rows
    sums = totals(profile, rows.rank, rows.region, rows.call)
    columns = {
        "rank": rows.rank[sums.row],
        "region": rows.region[sums.row],
        "call": named([call.name for call in profile.calls], rows.call[sums.row]),
        "count": sums.count,
        "bytes": sums.bytes,
        "seconds": sums.seconds,
        "wait_s": np.where(is_terse(profile), np.nan, sums.wait_s),
    }
    return with_region_names(profile, columns)


def by_call(profile: Profile, region: int = MAIN) -> Columns:
    return over_ranks(profile, region, profile.rows_inside(region))


def over_ranks(profile: Profile, region: int, wanted: Mask, *keys: Ints) -> Columns:
    """A region's wanted rows, summed by call and by `keys`, most seconds first. `site` is the first of their sites."""
    rows, chosen = profile.rows, slice(None) if wanted.all() else wanted
    call, rank, row_s = rows.call[chosen], rows.rank[chosen], rows.seconds[chosen]
    groups = Groups(call, *(key[chosen] for key in keys))
    call, seconds, site = call[groups.member], groups.sum(row_s), groups.min(rows.site[chosen])
    on_rank = Groups(groups.index, rank)
    ranks, rank_s = Groups(groups.index[on_rank.member]), on_rank.sum(row_s)
    to_no_rank = rows.peer[chosen] == NO_RANK
    slowest = ranks.argmax(rank_s)
    columns = {
        "call": named([it.name for it in profile.calls], call),
        "part": named([it.part for it in profile.calls], call),
        "site": site,
        "count": groups.sum(rows.count[chosen]),
        "bytes": groups.sum(rows.bytes[chosen]),
        "seconds": seconds,
        "wait_s": np.where(is_terse(profile), np.nan, groups.sum(row_waits(profile)[chosen])),
        "to_no_rank": groups.sum(rows.count[chosen] * to_no_rank),
        "to_no_rank_s": groups.sum(row_s * to_no_rank),
        "share": ratio(seconds, profile.times.wall_s[profile.times.region == region].sum()),
        "ranks": ranks.size(),
        "most_s": rank_s[slowest],
        "most_rank": rank[on_rank.member[slowest]],
    }
    return pick(columns, np.lexsort((site, call, -seconds)))
