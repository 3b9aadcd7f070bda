"""Tables in plain text, which read the same in a terminal, a pipe and a CI log."""

import textwrap
from collections.abc import Container, Sequence

from rich.cells import cell_len

from ipm.base.text import counted, printable

WIDTH = 100
# A longer cell runs past its column, so that one long label does not widen every line.
WIDEST_COLUMN = 60


def aligned(rows: Sequence[Sequence[str]], text_columns: Container[int]) -> list[str]:
    """The first row is the header. Other than `text_columns`, columns are set flush right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [min(max(map(cell_len, column)), WIDEST_COLUMN) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return cell + gap if column in text_columns else gap + cell

    return ["  ".join(padded(column, cell) for column, cell in enumerate(row)).rstrip() for row in cells]


def wrapped(text: str, indent: int) -> list[str]:
    lines = textwrap.wrap(printable(text), WIDTH - indent, break_long_words=False, break_on_hyphens=False)
    return [" " * indent + line for line in lines]


def more_lines(count: int, noun: str, hint: str = "; `ipm report --full` lists all") -> list[str]:
    return [f"({counted(count, f'more {noun}')}{hint})"] if count > 0 else []
