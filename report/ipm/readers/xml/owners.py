"""Whose rows are which, and the profile's numbers for the ids in them."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from ipm.model.columns import Groups, Ints
from ipm.readers.xml.native import Bulk, Piece
from ipm.readers.xml.to_columns import Numbering

Owner = TypeVar("Owner")


class OwnedRows(Generic[Owner]):
    """The rows of a piece whose parents are among `owners`."""

    def __init__(self, piece: Piece, bulk: Bulk, owners: Mapping[Element, Owner]) -> None:
        rows, self._texts = piece.rows[bulk.tag], piece.texts
        parents = np.flatnonzero(np.bincount(rows["parent"])).tolist() if owners else []
        parents = [parent for parent in parents if piece.elements[parent] in owners]
        self._owners = [owners[piece.elements[parent]] for parent in parents]
        positions = np.full(len(piece.elements), -1)
        positions[parents] = np.arange(len(parents))
        owner = positions[rows["parent"]]
        is_owned = owner >= 0
        self._rows: NDArray[Any] = rows if is_owned.all() else rows[is_owned]
        self._owner: Ints = owner[is_owned]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._rows[column]

    def of_owner(self, number: Callable[[Owner], int]) -> Ints:
        return np.array(list(map(number, self._owners)), np.int32)[self._owner]

    def looked_up(self, column: str, numbers: Callable[[Owner], Mapping[str, int]], default: int) -> Ints:
        """For a column of ids that mean something else for each owner."""
        known = list(map(numbers, self._owners))
        if not any(known):
            return np.full(len(self), default, np.int32)
        same = Groups(self._owner, self[column])
        pairs = zip(self._owner[same.member].tolist(), self[column][same.member].tolist(), strict=True)
        found = [known[owner].get(self._texts[text], default) for owner, text in pairs]
        return np.array(found, np.int32)[same.index]

    def numbered(self, column: str, numbering: Numbering) -> Ints:
        """For a column of texts that mean the same everywhere."""
        numbers = np.zeros(len(self._texts), np.int32)
        used, first = np.unique(self[column], return_index=True)
        used = used[first.argsort()]
        numbers[used] = [numbering[self._texts[text]] for text in used.tolist()]
        return numbers.take(self[column])
