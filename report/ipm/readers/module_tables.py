"""The <table> elements that the library's modules write. Each states its columns, so none needs code of its own."""

import contextlib
from collections import defaultdict
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from ipm.model.columns import pick
from ipm.model.profile import NONE, ModuleTable
from ipm.readers.xml.to_columns import Columns

_TYPES: dict[str, type] = {"region": np.int32, "count": np.uint64, "integer": np.int64, "text": object}
_TYPES |= {"real": np.float64, "seconds": np.float64}


class ModuleTableReader:
    """Reads one table from all ranks."""

    def __init__(self, rank: int, first: Element) -> None:
        self.types, self.stated = _column_types(rank, first), first.get("columns")
        self.columns = Columns({"rank": np.int32} | {column: _TYPES[kind] for column, kind in self.types.items()})
        self.length = 0
        self.unknown: dict[str, list[int]] = defaultdict(list)  # the rows that leave a column out

    def read(self, rank: int, regions: dict[str, int], table: Element) -> None:
        """`regions` holds the profile's region for each id that this rank uses."""
        if table.get("columns") != self.stated and _column_types(rank, table) != self.types:
            raise ValueError(f"the table {table.get('name')!r} has other columns on rank {rank} than before")
        rows = table.findall("row")
        try:
            values = [self._column(rows, column, regions) for column in self.types]
        except ValueError as error:
            raise ValueError(f"in the table {table.get('name')!r} of rank {rank}, {error}") from None
        self.columns.extend(zip([rank] * len(rows), *values, strict=True))
        self.length += len(rows)

    def _column(self, rows: list[Element], column: str, regions: dict[str, int]) -> list[Any]:
        """Every rank has tables, so the usual column is converted at once. Any other goes value by value."""
        texts: list[Any] = [row.get(column) for row in rows]
        kind = self.types[column]
        if kind == "text" and None not in texts:
            return texts
        if kind in ("count", "seconds"):
            with contextlib.suppress(TypeError, ValueError):
                values = list(map(int if kind == "count" else float, texts))
                if min(values) >= 0 and sum(values) < 2**63:
                    return values
        return [self._value(row, at, column, regions) for at, row in enumerate(rows, self.length)]

    def _value(self, row: Element, at: int, column: str, regions: dict[str, int]) -> Any:
        text, kind = row.get(column), self.types[column]
        if text is None:
            self.unknown[column].append(at)
            return NONE if kind == "region" else 0
        with contextlib.suppress(KeyError, ValueError, OverflowError):
            value = regions[text] if kind == "region" else text if kind == "text" else _TYPES[kind](text)
            if not (kind in ("count", "seconds") and float(text) < 0):
                return value
        raise ValueError(f"{column} is {text[:40]!r}, which does not fit its type, {kind}")

    def finish(self) -> ModuleTable:
        columns = self.columns.finish()
        for column, rows in self.unknown.items():
            if self.types[column] != "region":
                columns[column] = np.ma.masked_array(columns[column], np.isin(np.arange(self.length), rows))
        return ModuleTable(self.types, pick(columns, columns["rank"].argsort(kind="stable")))


def _column_types(rank: int, table: Element) -> dict[str, str]:
    """Leaves out the columns whose type only a later version knows."""
    stated = [column.split(":") for column in table.get("columns", "").split()]
    if not table.get("name") or any(len(pair) != 2 or pair[0] in ("", "rank") for pair in stated):
        raise ValueError(f"a <table> of rank {rank} lacks its name, or has a bad list of columns")
    return {column: kind for column, kind in stated if kind in _TYPES}
