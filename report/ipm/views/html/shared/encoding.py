"""Tables as compact JSON."""

import base64
import gzip
import json
import math
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from ipm.base.text import printable

Json = dict[str, Any]
PLAIN_BYTES = 150_000
LONGEST_TEXT = 400


@dataclass(frozen=True)
class Limits:
    """How much the page keeps."""

    regions: int = 2000  # in the tree
    detailed_regions: int = 250  # with views of their own
    rows: int = 500  # of one table
    columns: int = 512  # of a chart over ranks
    cells: int = 160_000  # of a traffic map

    def halved(self) -> "Limits":
        return Limits(*((limit + 1) // 2 for limit in vars(self).values()))

    def shared_by(self, regions: int) -> "Limits":
        """The limits of each of so many regions."""
        share = min(1, 4 / max(regions, 1))
        rows, columns = max(int(self.rows * share), self.rows // 12, 1), max(int(self.columns * share), 64)
        return Limits(self.regions, self.detailed_regions, rows, columns, max(int(self.cells * share), 1))


def number(value: float | None) -> float | None:
    return None if value is None or not math.isfinite(value) else float(f"{value:.6g}")


def short(text: str) -> str:
    """Printable, and without its middle if it is very long."""
    half = LONGEST_TEXT // 2
    return printable(text if len(text) <= LONGEST_TEXT else f"{text[:half]}…{text[-half:]}")


def column(values: NDArray[Any] | list[str]) -> list[Any]:
    if isinstance(values, list) or values.dtype.kind == "O":
        return [short(text) for text in values]
    return [number(value) for value in values.tolist()] if values.dtype.kind == "f" else list(values.tolist())


def table(total: int | None = None, /, **columns: NDArray[Any] | list[str]) -> Json:
    """`total` is the number of rows before any were left out."""
    return {"columns": {name: column(values) for name, values in columns.items()}, "total": total}


def packed(data: Json) -> Json | str:
    """Small data stays readable in the page's source; the browser unpacks the rest."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).encode()
    return data if len(text) <= PLAIN_BYTES else base64.b64encode(gzip.compress(text, 5, mtime=0)).decode()
