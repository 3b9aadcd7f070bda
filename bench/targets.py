"""A benchmark marks each missed target, prints all its figures, and only then fails."""

import sys

_misses: list[str] = []


def mark(what: str, is_met: bool) -> str:
    """The character to print after the figure."""
    if is_met:
        return " "
    _misses.append(what)
    return "!"


def exit_if_any_missed() -> None:
    if _misses:
        sys.stdout.flush()
        sys.exit("Missed targets:" + "".join(f"\n  {what}" for what in _misses))
