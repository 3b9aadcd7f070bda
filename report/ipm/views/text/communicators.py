"""Communicators in plain text."""

from ipm.base.text import UNKNOWN, format_seconds
from ipm.model.columns import pick
from ipm.model.profile import Profile
from ipm.tables.communicators import by_communicator, described
from ipm.tables.records import Record, length, records
from ipm.views.text.aligned import aligned, more_lines

MOST_RUNS = 4
HEADER = ["Communicator", "size", "ranks", "time", "waiting", "waits least", "made at"]


def communicator_lines(profile: Profile, most: int | None) -> list[str]:
    """None for a job that has only the world."""
    if len(profile.communicators) < 2 or not length(sums := by_communicator(profile)):
        return []
    shown = pick(sums, slice(most))
    rows = [_cells(row) for row in records(shown | described(profile, shown["communicator"], MOST_RUNS))]
    return aligned([HEADER, *rows], {0, 2, 6}) + more_lines(length(sums) - len(rows), "communicator")


def _cells(row: Record) -> list[str]:
    return [
        row["name"] + (f" ({row['made']:,} made)" if row["made"] > 1 else ""),
        f"{row['size']:,}",
        row["ranks"],
        format_seconds(row["seconds"]),
        format_seconds(row["wait_s"]),
        UNKNOWN if row["least_wait_rank"] is None else f"rank {row['least_wait_rank']}",
        row["site"] or UNKNOWN,
    ]
