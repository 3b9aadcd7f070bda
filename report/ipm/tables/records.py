"""What tables are made of: equally long columns by name, in which NaN, None and masked values stand for unknown."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ipm.model.columns import Floats, Ints
from ipm.model.profile import Profile

Columns = dict[str, Any]  # each an array or a list
Record = dict[str, Any]
_QUANTILES = {"least": 0, "low": 0.05, "median": 0.5, "high": 0.95, "most": 1}
_PIECE = 4096


def length(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    """Plain Python values, with None for what is unknown."""
    for start in range(0, length(columns), _PIECE):
        yield from zip(*(_plain(column[start : start + _PIECE]) for column in columns.values()), strict=True)


def records(columns: Columns) -> Iterator[Record]:
    return (dict(zip(columns, row, strict=True)) for row in rows(columns))


def _plain(column: Any) -> list[Any]:
    values = column.tolist() if isinstance(column, np.ndarray) else column
    return [None if isinstance(value, float) and not math.isfinite(value) else value for value in values]


def named(names: Sequence[Any], numbers: Ints) -> NDArray[Any]:
    return np.array(names, object)[numbers]


def with_region_names(profile: Profile, columns: Columns, column: str = "region") -> Columns:
    """Labels in place of the regions' numbers, and their paths, which tell apart one label under two parents."""
    labels = named([*(region.label for region in profile.regions), None], columns[column])
    paths = named([*(region.name for region in profile.regions), None], columns[column])
    return columns | {column: labels, f"{column}_path": paths}


def module_table(profile: Profile, name: str) -> Columns:
    """One of `profile.module_tables`, as it is exported."""
    types, columns = profile.module_tables[name]
    for column in (column for column, kind in types.items() if kind == "region"):
        columns = with_region_names(profile, columns, column)
    return columns


def spread(values: Floats, ranks: Ints) -> Record | None:
    """Over the ranks whose value is known: its total, mean and quantiles, and the ranks with the least and most."""
    known = np.isfinite(values)
    if not known.any():
        return None
    values, ranks = values[known], ranks[known]
    quantiles = np.interp(list(_QUANTILES.values()), np.linspace(0, 1, len(values)), np.sort(values))
    return {
        **dict(zip(_QUANTILES, quantiles.tolist(), strict=True)),
        "mean": float(values.mean()),
        "total": float(values.sum()),
        "ranks": len(ranks),
        "least_rank": int(ranks[values.argmin()]),
        "most_rank": int(ranks[values.argmax()]),
    }
