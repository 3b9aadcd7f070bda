"""Tables as dataclasses of equally long numpy columns, and grouping over them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Texts = NDArray[np.object_]
TableT = TypeVar("TableT", bound="Table")


@dataclass(frozen=True, eq=False)
class Table:
    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def where(self: TableT, chosen: Mask | Ints | slice) -> TableT:
        """The entries that a mask, a list of positions or a slice picks."""
        return type(self)(**pick(vars(self), chosen))


def pick(columns: Mapping[str, Any], chosen: Mask | Ints | slice | int) -> dict[str, Any]:
    """The chosen entries of each column, and of each in a nested dictionary of columns."""
    return {name: pick(it, chosen) if isinstance(it, dict) else it[chosen] for name, it in columns.items()}


class Groups:
    """Entries grouped by integer key columns. Groups are numbered in the order of their keys."""

    def __init__(self, *keys: Ints) -> None:
        code, span = np.zeros(len(keys[0]), np.int64), 1
        for key in keys if len(code) else ():
            low = int(key.min())
            width = int(key.max()) - low + 1
            if width > 2**31:
                key, width = _renumber(key, width)
                low = 0
            if span * width > 2**62:
                code, span = _renumber(code, span)
            code *= width
            code += key
            code -= low
            span *= width
        self.index, self._length = _renumber(code, span)
        """`index` is each entry's group, so `groups.sum(x)[groups.index]` spreads a result over the entries."""
        self.member = np.zeros(self._length, np.intp)
        """The position of one entry of each group, so `key[groups.member]` is each group's key."""
        self.member[self.index] = np.arange(len(self.index), dtype=np.uint32 if len(self.index) < 2**32 else np.intp)

    def __len__(self) -> int:
        return self._length

    def size(self) -> Ints:
        return np.bincount(self.index, minlength=self._length)

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        """Exact for integers."""
        sums = np.zeros(self._length, np.float64 if values.dtype.kind == "f" else np.int64)
        np.add.at(sums, self.index, values.astype(sums.dtype, copy=False))
        return sums

    def sum_of_known(self, values: Floats) -> Floats:
        """NaN only for a group that has nothing else."""
        return np.where(np.isnan(self.max(values)), np.nan, self.sum(np.nan_to_num(values)))

    def min(self, values: NDArray[Any]) -> NDArray[Any]:
        least = values[self.member]
        np.fmin.at(least, self.index, values)
        return least

    def max(self, values: NDArray[Any]) -> NDArray[Any]:
        most = values[self.member]
        np.fmax.at(most, self.index, values)
        return most

    def argmax(self, values: NDArray[Any]) -> Ints:
        """The position of each group's first entry with its greatest value."""
        winners = np.flatnonzero(values == self.max(values)[self.index])[::-1]
        best = self.member.copy()
        best[self.index[winners]] = winners
        return best


def _renumber(code: Ints, span: int) -> tuple[Ints, int]:
    """Numbers the distinct values from 0. Codes in a small span need no sort."""
    if span > min(4 * len(code) + 1024, 2**31):
        values, index = np.unique(code, return_inverse=True)
        return index, len(values)
    numbers = np.zeros(span, np.intp)
    numbers[code] = 1
    numbers[0] -= 1
    numbers.cumsum(out=numbers)
    return numbers[code], int(numbers[-1]) + 1


def largest(values: NDArray[Any], most: int | None = None) -> Ints:
    """Positions, the largest value first."""
    return np.argsort(-values, kind="stable")[:most]


def compact(values: Floats) -> Floats:
    """The same values. Zeros that nothing has written to take no memory, and most costs are zero in most jobs."""
    return values if values.any() else np.zeros(len(values))


def ratio(top: NDArray[Any], bottom: NDArray[Any] | float) -> Floats:
    """NaN, which stands for unknown, where `bottom` is not positive."""
    result = np.full(np.shape(top), np.nan)
    np.divide(top, bottom, out=result, where=bottom > 0)
    return result
