"""Reads rows, and the totals that stand in for those that a profile does not list."""

from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from ipm.model.columns import Groups, pick
from ipm.model.profile import MAIN, NO_REGION, NONE, SUMMED, Calling, Rows
from ipm.readers.regions import RegionElement
from ipm.readers.xml.native import Bulk, Column, Piece
from ipm.readers.xml.owners import OwnedRows
from ipm.readers.xml.to_columns import Columns, Numbering

HENT = Bulk(
    "hent",
    "hash",
    (
        Column("call", str),
        Column("bytes", np.int64, "0"),
        Column("total_bytes", np.int64, "-1"),
        Column("orank", np.int32, "-1"),
        Column("region", str, "0"),
        Column("callsite", str, "0"),
        Column("count", np.int64),
        Column("comm_size", np.int32, "0"),
        Column("comm", str, ""),
        Column("file", str, ""),
        Column("tid", np.int32, "0"),
        Column("folded", np.int8, "0"),
        Column("pending", np.int8, "0"),
    ),
    tuple(Column(name, np.float64) for name in ("total", "least", "greatest")),
    "three times: total, least and greatest",
)
FUNC = Bulk(
    "func",
    "region",
    (Column("name", str, ""), Column("count", np.int64, "0"), Column("bytes", np.int64, "0")),
    (Column("time", np.float64, "0"),),
    "one time",
)

_KEYS, _SUMS = ("rank", "region", "call"), ("count", "bytes", "seconds")
_ROW_TYPES: dict[str, type] = dict.fromkeys((*_KEYS, "peer", "site", "file", "thread", "comm_size"), np.int32)
_ROW_TYPES |= {"communicator": np.int32, "folded": np.int8, "pending": np.bool_, "unfinished": np.bool_}
_ROW_TYPES |= dict.fromkeys(("size", "count", "bytes"), np.int64)
_ROW_TYPES |= dict.fromkeys(("seconds", "least_s", "greatest_s"), np.float64)
_Arrays = dict[str, NDArray[Any]]


class TaskIds(NamedTuple):
    """The profile's number for each id that one rank gave out."""

    rank: int
    regions: dict[str, int]
    sites: dict[str, int]
    files: dict[str, int]
    communicators: dict[str, int]


class RowReader:
    """It is told whose elements are which, and then reads the rows of all tasks of a piece at once."""

    def __init__(self) -> None:
        self.calls = Numbering()
        self.rows = Columns(_ROW_TYPES)
        self.tables: dict[Element, TaskIds] = {}
        self.totals: dict[Element, tuple[int, RegionElement]] = {}
        self.unfinished: list[tuple[str, Calling, int]] = []

    def expect_rows(self, ids: TaskIds, table: Element) -> None:
        self.tables[table] = ids

    def expect_totals(self, rank: int, regions: list[RegionElement]) -> None:
        self.totals |= {region.element: (rank, region) for region in regions}

    def add_unfinished(self, ids: TaskIds, element: Element, call: Calling) -> None:
        """The time of a <calling> is in the parts, but in no <hent>."""
        self.unfinished.append((element.get("call", ""), call, ids.files.get(element.get("file", ""), NONE)))

    def read(self, piece: Piece) -> None:
        listed = self._listed(OwnedRows(piece, HENT, self.tables))
        self._store(listed)
        for name, call, file in self.unfinished:
            row = call._asdict() | {"call": self.calls[name], "file": file, "count": 1, "unfinished": True}
            row |= {"least_s": call.seconds, "greatest_s": call.seconds}
            self.rows.append(*(row.get(column, 0) for column in _ROW_TYPES))
        if self.totals and len(funcs := OwnedRows(piece, FUNC, self.totals)):
            self._store(_summed_rows(listed, self._own_totals(funcs)))
        self.tables, self.totals, self.unfinished = {}, {}, []

    def _store(self, rows: _Arrays) -> None:
        self.rows.extend_by_arrays(*(rows[name] for name in _ROW_TYPES))

    def _listed(self, found: OwnedRows[TaskIds]) -> _Arrays:
        count, size, is_stated = found["count"], found["bytes"], found["total_bytes"] >= 0
        if (~is_stated & (np.abs(count * size.astype(np.float64)) >= 2**63)).any():
            raise ValueError("the bytes of a row are too many to count")
        return {
            "rank": found.of_owner(lambda ids: ids.rank),
            "region": found.looked_up("region", lambda ids: ids.regions, NO_REGION),
            "call": found.numbered("call", self.calls),
            "peer": found["orank"],
            "site": found.looked_up("callsite", lambda ids: ids.sites, NONE),
            "file": found.looked_up("file", lambda ids: ids.files, NONE),
            "thread": found["tid"],
            "comm_size": found["comm_size"],
            "communicator": found.looked_up("comm", lambda ids: ids.communicators, NONE),
            "folded": found["folded"],
            "pending": found["pending"],
            "unfinished": np.zeros(len(found), np.bool_),
            "size": size,
            "count": count,
            "bytes": np.where(is_stated, found["total_bytes"], count * size),
            "seconds": found["total"],
            "least_s": found["least"],
            "greatest_s": found["greatest"],
        }

    def _own_totals(self, funcs: OwnedRows[tuple[int, RegionElement]]) -> _Arrays:
        """A <func> includes the regions nested in its own, so it is also subtracted from the parent."""
        keys = {"rank": funcs.of_owner(lambda it: it[0]), "call": funcs.numbered("name", self.calls)}
        sums = {"count": funcs["count"], "bytes": funcs["bytes"], "seconds": funcs["time"]}
        own = keys | sums | {"region": funcs.of_owner(lambda it: it[1].region)}
        above = keys | {name: -column for name, column in sums.items()}
        above["region"] = funcs.of_owner(lambda it: it[1].parent)
        above = pick(above, above["region"] != MAIN)
        return {name: np.concatenate((own[name], above[name])) for name in own}

    def finish(self) -> Rows:
        rows = Rows(**self.rows.finish())
        if not (np.isfinite(rows.seconds).all() and (rows.count >= 0).all()):
            raise ValueError("a row has a negative count, or a time that is no number")
        return rows


def _summed_rows(listed: _Arrays, totals: _Arrays) -> _Arrays:
    """A row for the calls that a <func> counts and no <hent> does: in a terse profile, all of them."""
    keys = {name: np.concatenate((totals[name], listed[name])) for name in _KEYS}
    groups = Groups(*keys.values())
    count, moved, seconds = (groups.sum(np.concatenate((totals[name], -listed[name]))) for name in _SUMS)
    sums = {"count": count, "bytes": moved.clip(0), "seconds": seconds.clip(0)}
    summed = pick(pick(keys, groups.member) | sums, count > 0)
    summed["size"] = summed["bytes"] // summed["count"]
    summed["least_s"] = summed["greatest_s"] = summed["seconds"] / summed["count"]
    fixed = dict.fromkeys(("peer", "site", "file", "communicator"), NONE)
    fixed |= {"thread": 0, "comm_size": 0, "folded": SUMMED, "pending": 0, "unfinished": False}
    return summed | {name: np.full(len(summed["count"]), value) for name, value in fixed.items()}
