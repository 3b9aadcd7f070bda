"""What a profile states before its tasks: the parts of the wall time, and what each call does."""

import re
from xml.etree.ElementTree import Element

from ipm.model.calls import Call, Kind, Trait
from ipm.model.parts import CALC, USUAL_PARTS
from ipm.readers.call_names import call_from_name

# Tables have other columns that end in _s, which a part must not replace.
_PART_NAME = re.compile(r"(?!(wall|wait|cpu|total|useful|longest)$)[a-z][a-z0-9_]*")


class Header:
    def __init__(self, root: Element) -> None:
        self.format = int(root.get("format", 0))
        self.parts = dict(USUAL_PARTS)
        for part in root.iterfind("parts/part"):
            if not _PART_NAME.fullmatch(name := part.get("name", "")):
                raise ValueError(f"{name[:40]!r} cannot be the name of a <part>")
            self.parts[name] = " ".join((part.text or "").split())
        self._calls = {
            entry.get("name", ""): self._stated_call(section.get("module", ""), entry)
            for section in root.iterfind("calltable/section")
            for entry in section.findall("entry")
            if "kind" in entry.attrib
        }

    def call(self, name: str) -> Call:
        return self._calls.get(name) or call_from_name(name)

    def _stated_call(self, family: str, entry: Element) -> Call:
        """A later version may state kinds and traits that this one does not know."""
        name, part = entry.get("name", ""), entry.get("part", CALC)
        if part not in self.parts:
            raise ValueError(f"{name[:40]} counts in the part {part[:40]!r}, which the profile does not have")
        kind = Kind.__members__.get(entry.get("kind", "").upper(), Kind.OTHER)
        words = entry.get("traits", "").upper().split()
        return Call(name, family, kind, part, frozenset(trait for trait in Trait if trait.name in words))
