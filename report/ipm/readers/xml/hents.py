"""The <hent> elements of a <hash>, which are nearly all of most large profiles, as columns of text."""

import re
from collections.abc import Sequence
from typing import Any

from ipm.readers.xml.shortcut import Shortcut
from ipm.readers.xml.stream import Element
from ipm.readers.xml.to_columns import Attributes

# In the order in which they are written. None marks those that are required.
DEFAULTS = {
    "call": None,
    "bytes": "0",
    "total_bytes": "-1",
    "orank": "-1",
    "region": "0",
    "callsite": "0",
    "comm_size": "0",
    "comm": "",
    "file": "",
    "count": None,
    "tid": "0",
    "folded": "0",
    "pending": "0",
}
TIMES = ("total", "least", "greatest")
_ANY_ROW = Attributes("hent", **DEFAULTS)
_ALWAYS = ("call", "bytes", "orank", "region", "count")
_USUAL_ROW = re.compile(
    r'<hent key="[^"]*"'
    + "".join(f' {name}="([^"]+)"' if name in _ALWAYS else f'(?: {name}="([^"]+)"|)' for name in DEFAULTS)
    + r" ?>([^ ]+) ([^ ]+) ([^<]+)</hent>\s*"
)
RowTexts = dict[str, Sequence[Any]]


class Hents(Shortcut[RowTexts]):
    def __init__(self) -> None:
        super().__init__("hash", _usual_rows)

    def read(self, table: Element) -> RowTexts:
        """A column for each attribute, and for each of TIMES."""
        return self.take(table) or _any_rows(table)


def _usual_rows(rows: bytes) -> RowTexts | None:
    if not rows.isascii() or b"&" in rows:
        return None
    fields, step = _USUAL_ROW.split(rows.decode()), _USUAL_ROW.groups + 1
    if any(fields[::step]) or rows.count(b"<") != 2 * (len(fields) // step):
        return None
    columns: RowTexts = {name: fields[at::step] for at, name in enumerate((*DEFAULTS, *TIMES), 1)}
    for name, default in DEFAULTS.items():
        if not any(columns[name]):
            columns[name] = [default] * len(columns[name])
        elif not all(columns[name]):
            columns[name] = [value or default for value in columns[name]]
    return columns


def _any_rows(table: Element) -> RowTexts:
    columns = _ANY_ROW.read(table)
    times = [text.split() for text in columns.pop("text")]
    if any(len(three) != len(TIMES) for three in times):
        raise ValueError("a <hent> does not hold three times: total, least and greatest")
    return columns | {name: [three[at] for three in times] for at, name in enumerate(TIMES)}
