"""The <table> elements that the library's modules write. Each states its columns, so none needs code of its own."""

import contextlib
from typing import Any

import numpy as np

from ipm.model.columns import pick
from ipm.model.profile import ModuleTable
from ipm.readers.xml.stream import Element
from ipm.readers.xml.to_columns import Columns

_TYPES: dict[str, type] = {
    "region": np.int32,
    "count": np.uint64,
    "integer": np.int64,
    "real": np.float64,
    "seconds": np.float64,
    "text": object,
}


class ModuleTableReader:
    def __init__(self) -> None:
        self.tables: dict[str, tuple[dict[str, str], Columns]] = {}

    def read(self, rank: int, regions: dict[str, int], table: Element) -> None:
        """`regions` holds the profile's region for each id that this rank uses."""
        name, stated = table.get("name", "").strip().lower(), [it.split(":") for it in table.get("columns", "").split()]
        if not name or any(len(pair) != 2 or pair[0] in ("", "rank") for pair in stated):
            raise ValueError(f"the <table> on line {table.sourceline} lacks its name, or has a bad list of columns")
        types = {column: kind for column, kind in stated if kind in _TYPES}
        if name not in self.tables:
            self.tables[name] = types, Columns({"rank": np.int32} | {it: _TYPES[types[it]] for it in types})
        first_types, columns = self.tables[name]
        if types != first_types:
            raise ValueError(f"the table {name!r} has other columns on rank {rank} than before")
        for row in table.iterchildren("row"):
            columns.append(rank, *(_value(row, column, kind, regions) for column, kind in first_types.items()))

    def finish(self) -> dict[str, ModuleTable]:
        finished = {name: (types, columns.finish()) for name, (types, columns) in self.tables.items()}
        return {
            name: ModuleTable(types, pick(columns, columns["rank"].argsort(kind="stable")))
            for name, (types, columns) in finished.items()
        }


def _value(row: Element, column: str, kind: str, regions: dict[str, int]) -> Any:
    text = row.get(column)
    if text is None:
        raise ValueError(f"the <row> on line {row.sourceline} has no {column}")
    if kind == "text":
        return text
    with contextlib.suppress(KeyError, ValueError, OverflowError):
        value = regions[text] if kind == "region" else _TYPES[kind](text)
        if not (kind in ("count", "seconds") and float(text) < 0):
            return value
    raise ValueError(f"{column} on line {row.sourceline} is {text[:40]!r}, which does not fit its type, {kind}")
