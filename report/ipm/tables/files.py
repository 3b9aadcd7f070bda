"""File I/O by file."""

import numpy as np

from ipm.model.calls import Kind
from ipm.model.profile import MAIN, NONE, Files, Profile
from ipm.tables.records import Columns, named


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    files = profile.files
    return {"path": named(profile.paths, files.file), "rank": files.rank, **amounts(files)}


def amounts(files: Files) -> Columns:
    return {
        "bytes_read": files.bytes_read,
        "bytes_written": files.bytes_written,
        "seconds": files.read_s + files.write_s + files.meta_s,
        **{name: getattr(files, name) for name in ("reads", "read_s", "writes", "write_s", "metas", "meta_s")},
    }


def files_in(profile: Profile, region: int) -> Files:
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
