"""Turns the attributes of many like elements into numpy columns."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ipm.readers.xml.stream import Element

BATCH = 4096
FEW = 64


class Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Any) -> int:
        self[key] = number = len(self)
        return number


class Attributes:
    """Reads the children of one element into columns. A default of None makes an attribute required."""

    def __init__(self, tag: str, **defaults: str | None) -> None:
        self.tag = tag
        self.defaults = defaults

    def read(self, parent: Element) -> dict[str, Sequence[Any]]:
        """A column for each attribute, and `text`."""
        picker, defaults = self._picker, list(self.defaults.values())
        entries = [
            picker(*child.keys())([*child.values(), *defaults, child.text or ""])
            for child in parent.iterchildren(self.tag)
        ]
        names = (*self.defaults, "text")
        return dict(zip(names, zip(*entries, strict=True), strict=True)) if entries else dict.fromkeys(names, ())

    @lru_cache(maxsize=256)  # noqa: B019 (the few instances live as long as the program)
    def _picker(self, *names: str) -> "itemgetter[Any]":
        """Fetching an element's values all at once is several times quicker than asking for each by name."""
        for name, default in self.defaults.items():
            if default is None and name not in names:
                raise ValueError(f"a <{self.tag}> has no {name}")
        layout = [*names, *self.defaults]
        return itemgetter(*map(layout.index, self.defaults), -1)


class Columns:
    """Collects values, or their text, and packs them into arrays often enough that memory stays small."""

    def __init__(self, types: Mapping[str, type]) -> None:
        self.types = types
        self.entries: list[tuple[Any, ...]] = []
        self.loose: list[list[Any]] = [[] for _ in types]
        # Each grows in place: joining batches at the end would take twice the memory.
        self.packed: list[Any] = [[] if dtype is object else bytearray() for dtype in types.values()]

    def append(self, *values: Any) -> None:
        """One entry, in the order of the columns."""
        self.entries.append(values)
        if len(self.entries) >= BATCH:
            self._pack()

    def extend(self, columns: Mapping[str, Iterable[Any]]) -> None:
        for name, loose in zip(self.types, self.loose, strict=True):
            loose += columns[name]
        if len(self.loose[0]) >= BATCH:
            self._pack()

    def extend_by_arrays(self, *arrays: NDArray[Any]) -> None:
        """Many entries, in the order of the columns."""
        if self.entries or self.loose[0]:
            self._pack()
        self._store(arrays)

    def finish(self) -> dict[str, NDArray[Any]]:
        if self.entries or self.loose[0]:
            self._pack()
        return {
            name: np.array(packed, object) if dtype is object else np.frombuffer(packed, dtype)
            for (name, dtype), packed in zip(self.types.items(), self.packed, strict=True)
        }

    def _store(self, arrays: Iterable[NDArray[Any]]) -> None:
        for packed, dtype, array in zip(self.packed, self.types.values(), arrays, strict=True):
            packed.extend(array if dtype is object else array.astype(dtype, copy=False).tobytes())

    def _pack(self) -> None:
        for loose, appended in zip(self.loose, zip(*self.entries, strict=True), strict=False):
            loose += appended
        columns = zip(self.types.items(), self.loose, strict=True)
        self._store(_array(name, values, dtype) for (name, dtype), values in columns)
        self.entries, self.loose = [], [[] for _ in self.types]


def looked_up(local_ids: Sequence[str], numbers: Mapping[str, int], default: int) -> list[int]:
    """The profile's number for each id that one rank uses."""
    return list(map(numbers.get, local_ids, repeat(default))) if numbers else [default] * len(local_ids)


def _array(name: str, values: list[Any], dtype: type) -> NDArray[Any]:
    try:
        if len(values) > FEW and issubclass(dtype, np.integer):
            # Sizes, peers and counts repeat, and looking one up is quicker than parsing it.
            parsed = {value: int(value) for value in set(values)}
            if len(parsed) == 1:
                return np.array(list(parsed.values()), dtype).repeat(len(values))
            return np.fromiter(map(parsed.__getitem__, values), dtype, len(values))
        return np.array(values, dtype)
    except (ValueError, OverflowError):
        return np.array([number(name, value, dtype) for value in values], dtype)


def whole_number(name: str, text: str) -> int:
    return int(text) if text.isdecimal() else int(number(name, text, int))


def number(name: str, text: Any, dtype: type) -> Any:
    """IPM 2 writes some whole numbers as 1.6000e+05."""
    try:
        return dtype(float(text))
    except (ValueError, OverflowError):
        raise ValueError(f"{name} is {str(text)[:40]!r}, which is no number, or too large") from None
