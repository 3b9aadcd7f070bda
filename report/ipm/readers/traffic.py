"""Reads <sent> and <received>, which are nearly all of a profile where every rank talks to every other."""

from xml.etree.ElementTree import Element

import numpy as np

from ipm.model.profile import NO_REGION, Traffic
from ipm.readers.rows import TaskIds
from ipm.readers.xml.native import Bulk, Column, Piece
from ipm.readers.xml.owners import OwnedRows
from ipm.readers.xml.to_columns import Columns

_AMOUNTS = (Column("orank", np.int32), Column("count", np.int64), Column("total_bytes", np.int64, "0"))
SENT, RECEIVED = (Bulk(tag, "traffic", (Column("region", str, "0"), *_AMOUNTS)) for tag in ("sent", "received"))


class TrafficReader:
    def __init__(self) -> None:
        types: dict[str, type] = {"region": np.int32, "rank": np.int32} | {it.name: it.type for it in _AMOUNTS}
        self.columns = {bulk: Columns(types) for bulk in (SENT, RECEIVED)}
        self.tables: dict[Element, TaskIds] = {}

    def expect(self, ids: TaskIds, traffic: Element) -> None:
        self.tables[traffic] = ids

    def read(self, piece: Piece) -> None:
        for bulk, columns in self.columns.items():
            if len(piece.rows[bulk.tag]):
                found = OwnedRows(piece, bulk, self.tables)
                region = found.looked_up("region", lambda ids: ids.regions, NO_REGION)
                columns.extend_by_arrays(
                    region, found.of_owner(lambda ids: ids.rank), *(found[it.name] for it in _AMOUNTS)
                )
        self.tables = {}

    def finish(self) -> tuple[Traffic, Traffic]:
        """What was sent, and what was received."""
        sent, received = (list(columns.finish().values()) for columns in self.columns.values())
        region, dest, source, *amounts = received
        return Traffic(*sent), Traffic(region, source, dest, *amounts)
