"""File I/O by file."""

import numpy as np

from ipm.model.calls import Kind
from ipm.model.columns import Groups, largest, pick
from ipm.model.profile import MAIN, NONE, Files, Profile
from ipm.tables.records import Columns, named


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    files = profile.files
    return {"path": named(profile.paths, files.file), "rank": files.rank, **_amounts(files)}


def by_file(profile: Profile, region: int = MAIN) -> Columns:
    """Summed over ranks, most seconds first."""
    used = _files_in(profile, region)
    same = Groups(used.file)
    columns = {
        "path": named(profile.paths, used.file[same.member]),
        "ranks": np.bincount(same.index[Groups(used.file, used.rank).member], minlength=len(same)),
        "first_rank": same.min(used.rank),
        **{name: same.sum(column) for name, column in _amounts(used).items()},
    }
    return pick(columns, largest(columns["seconds"]))


def _amounts(files: Files) -> Columns:
    return {
        "bytes_read": files.bytes_read,
        "bytes_written": files.bytes_written,
        "seconds": files.read_s + files.write_s + files.meta_s,
        **{name: getattr(files, name) for name in ("reads", "read_s", "writes", "write_s", "metas", "meta_s")},
    }


def _files_in(profile: Profile, region: int) -> Files:
    """The profile's own totals serve the whole run, as they stay exact when rows are folded."""
    if region == MAIN:
        return profile.files
    chosen = profile.rows_inside(region) & (profile.rows.file != NONE)
    rows = profile.rows.where(chosen)
    read, write, meta = (profile.rows_of_kind(kind)[chosen] for kind in (Kind.READ, Kind.WRITE, Kind.META))
    reads = (np.where(read, column, 0) for column in (rows.count, rows.bytes, rows.seconds))
    writes = (np.where(write, column, 0) for column in (rows.count, rows.bytes, rows.seconds))
    metas = (np.where(meta, column, 0) for column in (rows.count, rows.seconds))
    return Files(rows.rank, rows.file, *reads, *writes, *metas)
