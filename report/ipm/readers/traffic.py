"""Reads <sent> and <received>, which are nearly all of a profile where every rank talks to every other."""

import re
import string

import numpy as np

from ipm.model.columns import Ints
from ipm.model.profile import NO_REGION, Traffic
from ipm.readers.xml.shortcut import Shortcut
from ipm.readers.xml.stream import Element
from ipm.readers.xml.to_columns import Attributes, Columns, looked_up

LEAST_SHORTCUT_BYTES = 4096  # below it, numpy's cost per call outweighs the gain
_TAGS = ("sent", "received")
_ANY_ENTRY = [Attributes(tag, region="0", orank=None, count=None, total_bytes="0") for tag in _TAGS]
# The limits on digits keep each number within its column's type.
_USUAL_ENTRY = re.compile(
    rb'<(?:sent|received) region="(?:0|[1-9]\d{0,8})" orank="-?\d{1,9}" count="\d{1,18}" total_bytes="\d{1,18}"/>'
    rb"[ \t\r\n]*"
)
_MARKUP = f'{string.ascii_letters}_="/<'.encode()


class TrafficReader(Shortcut[Ints]):
    def __init__(self) -> None:
        super().__init__("traffic", _usual_entries)
        types = {"region": np.int32, "rank": np.int32, "orank": np.int32, "count": np.int64, "total_bytes": np.int64}
        self.columns = [Columns(types) for _ in _TAGS]

    def read(self, rank: int, regions: dict[str, int], traffic: Element) -> None:
        """`regions` holds the profile's region for each id that this rank uses."""
        if (entries := self.take(traffic)) is not None:
            for tag, columns in enumerate(self.columns):
                _, region, orank, count, moved = entries[entries[:, 0] == tag].T
                ids, position = np.unique(region, return_inverse=True)
                region = np.array(looked_up(ids.astype(str).tolist(), regions, NO_REGION), np.int32)[position]
                columns.extend_by_arrays(region, np.full(len(region), rank), orank, count, moved)
        elif len(traffic):
            for attributes, columns in zip(_ANY_ENTRY, self.columns, strict=True):
                found = attributes.read(traffic)
                found["rank"] = [rank] * len(found["count"])
                found["region"] = looked_up(found["region"], regions, NO_REGION)
                columns.extend(found)

    def finish(self) -> tuple[Traffic, Traffic]:
        """What was sent, and what was received."""
        sent, received = (list(columns.finish().values()) for columns in self.columns)
        region, dest, source, *amounts = received
        return Traffic(*sent), Traffic(region, source, dest, *amounts)


def _usual_entries(xml: bytes) -> Ints | None:
    """Five numbers for each entry: its position in _TAGS, then its attributes."""
    if len(xml) < LEAST_SHORTCUT_BYTES or _USUAL_ENTRY.sub(b"", xml):
        return None
    numbers = xml.replace(b"<s", b"0").replace(b"<r", b"1").translate(bytes.maketrans(b">", b" "), _MARKUP)
    return np.fromstring(numbers, np.int64, sep=" ").reshape(-1, 5)
