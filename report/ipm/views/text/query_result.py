"""The rows of an SQL query as an aligned table, CSV or JSON."""

import csv
import json
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any, TextIO

from ipm.base.text import csv_text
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
    out.write("[")
    for number, row in enumerate(rows):
        out.write(",\n" * (number > 0) + json.dumps(dict(zip(names, map(_plain, row), strict=True)), default=str))
    out.write("]\n")


def _plain(value: Any) -> Any:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return value
