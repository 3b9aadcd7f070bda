"""Tables as compact JSON."""

import base64
import gzip
import json
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ipm.base.text import printable
from ipm.model.columns import Floats, Ints, pick
from ipm.tables.records import Columns, length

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


def short(text: str) -> str:
    """Printable, and without its middle if it is very long."""
    half = LONGEST_TEXT // 2
    return printable(text if len(text) <= LONGEST_TEXT else f"{text[:half]}…{text[-half:]}")


def plain(value: Any, digits: int = 6) -> Any:
    """As JSON can hold it: arrays as lists, floats to so many digits or None, and text made short."""
    if isinstance(value, np.ndarray):
        return value.tolist() if value.dtype.kind in "iub" else plain(value.tolist(), digits)
    if isinstance(value, dict):
        return {key: plain(item, digits) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, digits) for item in value]
    if isinstance(value, float):
        return _rounded(value, digits) if math.isfinite(value) else None
    return short(value) if isinstance(value, str) else value


def _rounded(value: float, digits: int) -> float:
    """A script rounds it again. From a last digit of 5, that could go the other way than from the value itself."""
    text = f"{value:.{digits}g}"
    return value if text.partition("e")[0].rstrip("0").endswith("5") else float(text)


def table(columns: Columns, shown: Ints | int | None = None) -> Json:
    """A Table of scripts/types.d.ts: the rows at the positions `shown`, or the first so many."""
    rows = shown if isinstance(shown, np.ndarray) else slice(shown)
    return {"columns": pick(columns, rows), "total": length(columns)}


def thinned(values: Floats, most: int) -> Ints:
    """The position of the greatest in each group of neighbours. Unlike their mean, it hides no outlier."""
    step = math.ceil(len(values) / most)
    groups = np.pad(np.nan_to_num(values), (0, -len(values) % step), constant_values=-np.inf).reshape(-1, step)
    return np.asarray(step * np.arange(len(groups)) + groups.argmax(axis=1))


def packed(data: Json) -> Json | str:
    """Small data stays readable in the page's source; the browser unpacks the rest."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).encode()
    return data if len(text) <= PLAIN_BYTES else base64.b64encode(gzip.compress(text, 5, mtime=0)).decode()
