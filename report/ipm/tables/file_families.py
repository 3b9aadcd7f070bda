"""File I/O by family of files."""

import numpy as np

from ipm.analyses.file_families import families
from ipm.model.calls import Kind
from ipm.model.columns import Floats, Groups, Ints, largest, pick, ratio
from ipm.model.profile import MAIN, NONE, SIZE_LOST, Profile
from ipm.tables.files import amounts, files_in
from ipm.tables.records import Columns, named

MOST_MEMBERS = 10


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    return {name: column for name, column in by_family(profile).items() if name != "id"}


def by_family(profile: Profile, region: int = MAIN) -> Columns:
    """Summed over files and ranks, most seconds first. `id` is a position in the families' names."""
    used, known = files_in(profile, region), families(profile)
    family = known.of_file[used.file]
    same = Groups(family)
    ids = family[same.member]
    sums = {name: same.sum(column) for name, column in amounts(used).items()}
    moved, transfers = sums["bytes_read"] + sums["bytes_written"], sums["reads"] + sums["writes"]
    median, sized = (column[ids] for column in _median_sizes(profile, region))
    columns = {
        "family": named(known.names, ids),
        "files": _distinct(same, used.file),
        "ranks": _distinct(same, used.rank),
        "first_rank": same.min(used.rank),
        **sums,
        "usual_bytes": np.where(2 * sized > transfers, median, ratio(moved, transfers)),
        "mb_per_s": np.where(moved > 0, ratio(moved / 1e6, sums["seconds"]), np.nan),
        "id": ids,
    }
    return pick(columns, largest(columns["seconds"]))


def members(profile: Profile, ids: Ints, region: int = MAIN, most: int = MOST_MEMBERS) -> Columns:
    """The files that took longest in each of these families, summed over ranks. `id` is their family's."""
    used, of_file = files_in(profile, region), families(profile).of_file
    used = used.where(np.isin(of_file[used.file], ids))
    same = Groups(used.file)
    file = used.file[same.member]
    sums = {name: same.sum(amounts(used)[name]) for name in ("bytes_read", "bytes_written", "seconds")}
    columns = {"id": of_file[file], "path": named(profile.paths, file), "ranks": _distinct(same, used.rank), **sums}
    order = np.lexsort((-columns["seconds"], columns["id"]))
    family = columns["id"][order]
    return pick(columns, order[np.arange(len(order)) - np.searchsorted(family, family) < most])


def _distinct(groups: Groups, values: Ints) -> Ints:
    return np.bincount(groups.index[Groups(groups.index, values).member], minlength=len(groups))


def _median_sizes(profile: Profile, region: int) -> tuple[Floats, Ints]:
    """For each family, the median of the reads and writes that moved something, and how many calls have a size."""
    known, rows = families(profile), profile.rows
    chosen = profile.rows_inside(region) & profile.rows_of_kind(Kind.READ, Kind.WRITE)
    rows = rows.where(chosen & (rows.file != NONE) & (rows.folded < SIZE_LOST))
    family, median = known.of_file[rows.file], np.full(len(known.names), np.nan)
    sized = np.bincount(family, rows.count, len(known.names)).astype(np.int64)
    order = np.lexsort((rows.size, family))
    order = order[rows.size[order] > 0]
    same = Groups(family[order])
    counts = same.sum(rows.count[order])
    middles = np.searchsorted(rows.count[order].cumsum(), counts.cumsum() - counts // 2)
    median[family[order][same.member]] = rows.size[order][middles]
    return median, sized
