"""Reads rows, and the totals that stand in for those that a profile does not list."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ipm.model.columns import Groups, pick
from ipm.model.profile import MAIN, NO_REGION, NONE, SUMMED, Rows
from ipm.readers.regions import RegionElement
from ipm.readers.unstated import func_totals
from ipm.readers.xml.hents import DEFAULTS, Hents
from ipm.readers.xml.stream import Element
from ipm.readers.xml.to_columns import Attributes, Columns, Numbering, looked_up

_KEYS, _SUMS = ("rank", "region", "call"), ("count", "bytes", "seconds")
_ROW_TYPES: dict[str, type] = dict.fromkeys((*_KEYS, "peer", "site", "file", "thread", "comm_size"), np.int32)
_ROW_TYPES |= {"communicator": np.int32, "folded": np.int8, "pending": np.int8, "unfinished": np.bool_}
_ROW_TYPES |= dict.fromkeys(("size", "count", "bytes"), np.int64)
_ROW_TYPES |= dict.fromkeys(("seconds", "least_s", "greatest_s"), np.float64)
_CALLING = Attributes("calling", **DEFAULTS | {"call": "", "count": "1", "seconds": "0"})


class TaskIds(NamedTuple):
    """The profile's number for each id that one rank gave out."""

    rank: int
    regions: dict[str, int]
    sites: dict[str, int]
    files: dict[str, int]
    communicators: dict[str, int]


class RowReader:
    def __init__(self, hents: Hents) -> None:
        self.hents = hents
        self.calls = Numbering()
        self.rows = Columns(_ROW_TYPES)
        self.totals = Columns({name: _ROW_TYPES[name] for name in (*_KEYS, *_SUMS)})

    def read(self, ids: TaskIds, table: Element) -> None:
        self._add(ids, self.hents.read(table), unfinished=False)

    def read_unfinished(self, ids: TaskIds, task: Element) -> None:
        """The time of a <calling> is in the parts, but in no <hent>."""
        found = _CALLING.read(task)
        found["total"] = found["least"] = found["greatest"] = found["seconds"]
        self._add(ids, found, unfinished=True)

    def _add(self, ids: TaskIds, found: dict[str, Any], unfinished: bool) -> None:
        length = len(found["call"])
        found.update(
            unfinished=[unfinished] * length,
            rank=[ids.rank] * length,
            region=looked_up(found["region"], ids.regions, NO_REGION),
            call=list(map(self.calls.__getitem__, found["call"])),
            peer=found["orank"],
            site=looked_up(found["callsite"], ids.sites, NONE),
            file=looked_up(found["file"], ids.files, NONE),
            communicator=looked_up(found["comm"], ids.communicators, NONE),
            thread=found["tid"],
            size=found["bytes"],
            bytes=found["total_bytes"],
            seconds=found["total"],
            least_s=found["least"],
            greatest_s=found["greatest"],
        )
        self.rows.extend(found)

    def read_totals(self, rank: int, regions: list[RegionElement]) -> None:
        """A <func> includes the regions nested in its own, so it is also subtracted from the parent."""
        for region, parent, element in regions:
            for name, count, moved, seconds in func_totals(element):
                call = self.calls[name]
                self.totals.append(rank, region, call, count, moved, seconds)
                if parent != MAIN:
                    self.totals.append(rank, parent, call, -count, -moved, -seconds)

    def finish(self) -> Rows:
        columns = self.rows.finish()
        columns["pending"] = columns["pending"] != 0
        if ((columns["bytes"] < 0) & (np.abs(columns["count"] * columns["size"].astype(np.float64)) >= 2**63)).any():
            raise ValueError("the bytes of a row are too many to count")
        columns["bytes"] = np.where(columns["bytes"] < 0, columns["count"] * columns["size"], columns["bytes"])
        rows = Rows(**_with_summed_rows(columns, self.totals.finish()))
        if not (np.isfinite(rows.seconds).all() and (rows.count >= 0).all()):
            raise ValueError("a row has a negative count, or a time that is no number")
        return rows


def _with_summed_rows(rows: dict[str, NDArray[Any]], totals: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Adds a row for the calls that a <func> counts and no <hent> does: in a terse profile, all of them."""
    if not len(totals["rank"]):
        return rows
    keys = {name: np.concatenate((totals[name], rows[name])) for name in _KEYS}
    groups, listed = Groups(*keys.values()), ~rows["unfinished"]
    count, moved, seconds = (groups.sum(np.concatenate((totals[name], -rows[name] * listed))) for name in _SUMS)
    unlisted, moved, seconds = count > 0, moved.clip(0), seconds.clip(0)
    if not unlisted.any():
        return rows
    summed = pick(pick(keys, groups.member) | {"count": count, "bytes": moved, "seconds": seconds}, unlisted)
    summed["size"] = summed["bytes"] // summed["count"]
    summed["least_s"] = summed["greatest_s"] = summed["seconds"] / summed["count"]
    fixed = dict.fromkeys(("peer", "site", "file", "communicator"), NONE)
    fixed |= {"thread": 0, "comm_size": 0, "folded": SUMMED, "pending": 0, "unfinished": False}
    summed |= {name: np.full(unlisted.sum(), value, rows[name].dtype) for name, value in fixed.items()}
    return {name: np.concatenate((column, summed[name])) for name, column in rows.items()}
