"""Collects what many like elements state into numpy columns."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

BATCH = 4096


class Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Any) -> int:
        self[key] = number = len(self)
        return number


class Columns:
    """Collects values, or their text, and packs them into arrays often enough that memory stays small."""

    def __init__(self, types: Mapping[str, type]) -> None:
        self.types = types
        self.entries: list[tuple[Any, ...]] = []
        self.packed = [_Packed(dtype) for dtype in types.values()]

    def append(self, *values: Any) -> None:
        """One entry, in the order of the columns."""
        self.extend([values])

    def extend(self, entries: Iterable[tuple[Any, ...]]) -> None:
        self.entries += entries
        if len(self.entries) >= BATCH:
            self._pack()

    def extend_by_arrays(self, *arrays: NDArray[Any]) -> None:
        """Many entries, in the order of the columns."""
        self._pack()
        for packed, array in zip(self.packed, arrays, strict=True):
            packed.extend(array)

    def finish(self) -> dict[str, NDArray[Any]]:
        self._pack()
        return {name: packed.finish() for name, packed in zip(self.types, self.packed, strict=True)}

    def _pack(self) -> None:
        if self.entries:
            for name, packed, values in zip(self.types, self.packed, zip(*self.entries, strict=True), strict=True):
                packed.extend(_array(name, values, packed.dtype))
            self.entries = []


class _Packed:
    """One column. A long one that holds a single value, such as the thread of most jobs' rows, takes no memory."""

    def __init__(self, dtype: type) -> None:
        self.dtype = dtype
        # It grows in place: joining batches at the end would take twice the memory.
        self.values: Any = [] if dtype is object else bytearray()
        self.only_value, self.repeats = b"", 0

    def extend(self, array: NDArray[Any]) -> None:
        if self.dtype is object:
            self.values.extend(array)
            return
        array = array.astype(self.dtype, copy=False)
        added = array.tobytes()
        self.only_value = self.only_value or added[: array.itemsize]
        if not self.values and added == self.only_value * len(array):
            self.repeats += len(array)
        else:
            self._spell_out()
            self.values += added

    def finish(self) -> NDArray[Any]:
        if self.dtype is object:
            return np.array(self.values, object)
        if self.repeats > BATCH:
            return np.broadcast_to(np.frombuffer(self.only_value, self.dtype), self.repeats)
        self._spell_out()
        return np.frombuffer(self.values, self.dtype)

    def _spell_out(self) -> None:
        self.values += self.only_value * self.repeats
        self.repeats = 0


def _array(name: str, values: tuple[Any, ...], dtype: type) -> NDArray[Any]:
    try:
        return np.array(values, dtype)
    except (ValueError, OverflowError):
        return np.array([_number(name, value, dtype) for value in values], dtype)


def _number(name: str, text: Any, dtype: type) -> Any:
    """IPM 2 writes some whole numbers as 1.6000e+05."""
    try:
        return dtype(float(text))
    except (ValueError, OverflowError):
        raise ValueError(f"{name} is {str(text)[:40]!r}, which is no number, or too large") from None
