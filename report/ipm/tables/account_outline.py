"""The account in the few lines that the terminal and the page open with."""

from typing import NamedTuple

from ipm.model.profile import Profile
from ipm.tables.account import by_cause
from ipm.tables.records import records

LEAST_SHARE = 0.01  # smaller causes share a line
ROUNDING_SHARE = 1e-5  # the profile's own rounding can leave as much unexplained


class Line(NamedTuple):
    cause: str
    title: str
    meaning: str
    seconds: float
    share: float


class Outline(NamedTuple):
    """`useful` and `losses` add up to the longest wall time."""

    useful: Line
    categories: list[Line]  # of the useful work, the largest first
    losses: list[Line]  # the largest first


def outline(profile: Profile) -> Outline | None:
    """None for a job that took no time."""
    if not profile.job.wall_s > 0:
        return None
    useful: list[Line] = []
    losses: list[Line] = []
    for row in sorted(records(by_cause(profile)), key=lambda row: -row["seconds"]):
        if row["share"] > (0 if row["useful"] else ROUNDING_SHARE):
            (useful if row["useful"] else losses).append(Line(*(row[name] for name in Line._fields)))
    meaning = useful[0].meaning if len(useful) == 1 else "" if useful else "none was measured"
    return Outline(
        _joined("useful", "Useful work", meaning, useful),
        _folded(useful, "other_work", "The rest"),
        _folded(losses, "small_losses", "Small losses"),
    )


def in_sentence(title: str) -> str:
    """No CPU gives no CPU, but FFT stays."""
    return title if title.isupper() or title == "Python" else title[:1].lower() + title[1:]


def _folded(lines: list[Line], cause: str, title: str) -> list[Line]:
    small = [line for line in lines if line.share < LEAST_SHARE]
    if len(small) < 2:
        return lines
    return [*lines[: -len(small)], _joined(cause, title, ", ".join(in_sentence(it.title) for it in small), small)]


def _joined(cause: str, title: str, meaning: str, lines: list[Line]) -> Line:
    return Line(cause, title, meaning, sum(line.seconds for line in lines), sum(line.share for line in lines))
