"""Rows, added up."""

from dataclasses import dataclass

from ipm.analyses.waits import row_waits
from ipm.model.columns import Floats, Groups, Ints, Mask, Table
from ipm.model.profile import Profile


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
