"""Numbers as people read them, and users' text made harmless for terminals and spreadsheets."""

import math
import re
from collections.abc import Iterable

UNKNOWN = "-"
DIGITS = 3
# Each unit's name and size, the largest first. The HTML pages carry DIGITS and UNITS, for their scripts to apply.
UNITS: dict[str, list[tuple[str, float]]] = {
    "seconds": [("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9)],
    "bytes": [("PB", 1e15), ("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3), ("B", 1)],
    "size_class": [("PiB", 2**50), ("TiB", 2**40), ("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10), ("B", 1)],
}
# Control characters, line separators, marks that reorder text, and bytes that were no UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out what a terminal would obey. With rich, also wrap the result in `Text` or turn markup off."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def csv_text(text: str) -> str:
    """Printable, and with an apostrophe before what a spreadsheet would take for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def format_number(value: float | None) -> str:
    """Three significant digits, and every digit before the point: 0.0123, 1.23, 12,345."""
    if value is None or not math.isfinite(value):
        return UNKNOWN
    if value == 0:
        return "0"
    scientific = f"{value:.{DIGITS - 1}e}"
    decimals = DIGITS - 1 - int(scientific.partition("e")[2])
    return f"{value:,.{max(decimals, 0)}f}" if decimals < 9 else scientific


def format_seconds(seconds: float | None) -> str:
    return _with_unit(seconds, "seconds")


def format_duration(seconds: float) -> str:
    """For a time that may be long: 42.0 s, 12.5 minutes, 3.20 days."""
    for unit, scale in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * scale:
            return f"{format_number(seconds / scale)} {unit}"
    return format_seconds(seconds)


def format_bytes(size: float | None) -> str:
    """In powers of ten, like every MB in the reports."""
    return _with_unit(size, "bytes")


def format_size_class(size: int) -> str:
    """A power of two, such as 4 KiB, which would not be round in powers of ten."""
    unit, scale = _unit_of(size, "size_class")
    return f"{size / scale:,.0f} {unit}"


def format_percent(fraction: float | None) -> str:
    """0.123 is 12.3%."""
    return UNKNOWN if fraction is None or not math.isfinite(fraction) else f"{100 * fraction:.1f}%"


def counted(count: int, noun: str) -> str:
    """1 rank, 4,096 ranks."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_ranks(ranks: list[int], most_runs: int = 8) -> str:
    """Sorted ranks as runs: 0-3, 7."""
    runs: list[range] = []
    for rank in ranks:
        if runs and runs[-1].stop == rank:
            runs[-1] = range(runs[-1].start, rank + 1)
        else:
            runs.append(range(rank, rank + 1))
    return format_runs(runs, most_runs)


def named_ranks(ranks: Iterable[int]) -> str:
    """rank 3, or ranks 0-3, 7."""
    listed = sorted(ranks)
    return f"{'ranks' if len(listed) > 1 else 'rank'} {format_ranks(listed)}"


def format_runs(runs: list[range], most_runs: int = 8) -> str:
    words = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs[:most_runs]]
    return ", ".join([*words, "..."] if len(runs) > most_runs else words)


def _unit_of(value: float, quantity: str) -> tuple[str, float]:
    """The largest unit in which the value rounds to 1 or more. Zero has the base unit."""
    least = 1 - 0.5 / 10**DIGITS
    return next((unit for unit in UNITS[quantity] if abs(value or 1) >= least * unit[1]), UNITS[quantity][-1])


def _with_unit(value: float | None, quantity: str) -> str:
    if value is None or not math.isfinite(value):
        return UNKNOWN
    unit, scale = _unit_of(value, quantity)
    return f"{value:.0f} B" if unit == "B" else f"{format_number(value / scale)} {unit}"
