"""Turns the attributes of many like elements into numpy columns, with no Python step for each element."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from ipm.readers.stream import Element

BATCH = 16384


class Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Any) -> int:
        self[key] = number = len(self)
        return number


class Attributes:
    """Reads the attributes of the children of one element. A default of None makes an attribute required."""

    def __init__(self, tag: str, **defaults: str | None) -> None:
        self.tag = tag
        self.defaults = defaults
        self.count = etree.XPath(f"count({tag})", regexp=False)
        self.paths = {name: etree.XPath(f"{tag}/@{name}", smart_strings=False, regexp=False) for name in defaults}

    def read(self, parent: Element) -> dict[str, list[Any]]:
        length = int(self.count(parent))
        columns = {}
        for name, default in self.defaults.items():
            values = self.paths[name](parent)
            if len(values) < length:
                if default is None:
                    raise ValueError(f"a <{self.tag}> after line {parent.sourceline} has no {name}")
                values = (
                    [child.get(name, default) for child in parent.iterchildren(self.tag)]
                    if values
                    else [default] * length
                )
            columns[name] = values
        return columns


class Columns:
    """Collects values, or their text, and packs them into arrays often enough that memory stays small."""

    def __init__(self, **types: type) -> None:
        self.types = types
        self.loose: dict[str, list[Any]] = {name: [] for name in types}
        self.packed: dict[str, list[NDArray[Any]]] = {name: [] for name in types}

    def extend(self, columns: Mapping[str, list[Any]]) -> None:
        for name, loose in self.loose.items():
            loose += columns[name]
        if len(loose) >= BATCH:
            self._pack()

    def append(self, *values: Any) -> None:
        """One entry, in the order of the columns."""
        for loose, value in zip(self.loose.values(), values, strict=True):
            loose.append(value)
        if len(loose) >= BATCH:
            self._pack()

    def finish(self) -> dict[str, NDArray[Any]]:
        self._pack()
        return {
            name: parts[0] if len(parts := self.packed.pop(name)) == 1 else np.concatenate(parts) for name in self.types
        }

    def _pack(self) -> None:
        for name, loose in self.loose.items():
            self.packed[name].append(_array(name, loose, self.types[name]))
            loose.clear()


def _array(name: str, values: list[Any], dtype: type) -> NDArray[Any]:
    try:
        return np.array(values, dtype)
    except (ValueError, OverflowError):
        return np.array([number(name, value, dtype) for value in values], dtype)


def number(name: str, text: Any, dtype: type) -> Any:
    """IPM 2 writes some whole numbers as 1.6000e+05."""
    try:
        return dtype(float(text))
    except (ValueError, OverflowError):
        raise ValueError(f"{name} is {str(text)[:40]!r}, which is no number, or too large") from None
