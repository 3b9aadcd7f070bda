"""Rows as an aligned table, CSV or JSON, and folded stacks."""

import csv
import json
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any, TextIO

from ipm.base.text import csv_text, printable
from ipm.views.text.aligned import aligned

Row = Sequence[Any]
# A table is aligned this many rows at a time, so that a large result streams.
BLOCK_ROWS = 10_000


def write_text(names: list[str], rows: Iterable[Row], out: TextIO) -> None:
    rows = iter(rows)
    block, skip = list(islice(rows, BLOCK_ROWS)), 0
    while block or not skip:
        texts = {column for row in block for column, value in enumerate(row) if isinstance(value, str)}
        lines = aligned([names, *([_cell(value) for value in row] for row in block)], texts)
        out.writelines(f"{line}\n" for line in lines[skip:])
        block, skip = list(islice(rows, BLOCK_ROWS)), 1


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return "NULL" if value is None else str(value)


def write_csv(names: list[str], rows: Iterable[Row], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(csv_text, names))
    writer.writerows([csv_text(value) if isinstance(value, str) else value for value in row] for row in rows)


def write_json(names: list[str], rows: Iterable[Row], out: TextIO) -> None:
    """A list of objects, one per line, written as they come."""
    separator, encode = "[\n", json.JSONEncoder(default=str).encode
    for row in rows:
        out.write(separator + encode(dict(zip(names, row, strict=True))))
        separator = ",\n"
    out.write("[]\n" if separator == "[\n" else "\n]\n")


def write_folded(stacks: Iterable[tuple[list[str], int]], out: TextIO) -> None:
    """The input of flame graph tools: `main;step;solve 4000`."""
    for names, count in stacks:
        out.write(f"{printable(';'.join(name.replace(';', ':') for name in names))} {count}\n")


def json_value(value: Any) -> Any:
    """Of a value from SQL."""
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return list(map(json_value, value))
    if isinstance(value, dict):
        return {str(key): json_value(item) for key, item in value.items()}
    return value


WRITERS = {"text": write_text, "csv": write_csv, "json": write_json}
