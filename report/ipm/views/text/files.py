"""Families of files in plain text."""

from collections import defaultdict

from ipm.base.text import counted, format_bytes, format_number, format_seconds
from ipm.model.columns import pick
from ipm.model.profile import Profile
from ipm.tables.file_families import by_family, members
from ipm.tables.records import Record, length, records
from ipm.views.text.aligned import aligned, more_lines

# The path comes last, so that a long one moves no number.
HEADER = ["Files", "ranks", "read", "written", "time", "usual size", "MB/s per rank", "path"]


def family_lines(profile: Profile, most: int | None) -> list[str]:
    """Without a limit, each family is followed by its files that took longest."""
    families = by_family(profile)
    files = defaultdict(list)
    if most is None:
        for file in records(members(profile, families["id"][families["files"] > 1])):
            files[file["id"]].append(["", *_amounts(file), "", "", f"  {file['path']}"])
    rows = []
    for row in records(pick(families, slice(most))):
        rates = [format_bytes(row["usual_bytes"]), format_number(row["mb_per_s"])]
        rows += [[f"{row['files']:,}", *_amounts(row), *rates, row["family"]], *files[row["id"]]]
        if 0 < (listed := len(files[row["id"]])) < row["files"]:
            rest = f"  ({counted(row['files'] - listed, 'more file')}; `ipm export --table files` lists all)"
            rows.append([*[""] * (len(HEADER) - 1), rest])
    if not rows:
        return []
    return aligned([HEADER, *rows], {len(HEADER) - 1}) + more_lines(length(families) - len(rows), "path")


def _amounts(row: Record) -> list[str]:
    moved = map(format_bytes, (row["bytes_read"], row["bytes_written"]))
    return [f"{row['ranks']:,}", *moved, format_seconds(row["seconds"])]
