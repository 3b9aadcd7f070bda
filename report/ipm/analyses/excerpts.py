"""The source lines around a site."""

import re
from pathlib import Path
from typing import NamedTuple

from ipm.analyses.sites import Place
from ipm.model.profile import Profile

AROUND = 2
MOST_BYTES, LONGEST_LINE = 20_000_000, 160
# A profile can name any file, and a page is passed on. So only what is named like source code is opened.
_SOURCE = re.compile(r"\.(c|cc|cpp|cxx|c\+\+|cu|h|hh|hpp|hxx|inc|f|for|fpp|f\d\d|py|pyx|rs|jl)$", re.IGNORECASE)


class Excerpt(NamedTuple):
    lines: dict[int, str]  # by number, without the indentation that all share
    is_newer: bool  # than the run's start, or than the program where that is known; its lines may have moved


def excerpt(profile: Profile, place: Place | None) -> Excerpt | None:
    if not (place and place.file and place.line and _SOURCE.search(place.file)):
        return None
    file = Path(place.file)
    try:
        if not (file.is_absolute() and file.is_file() and (status := file.stat()).st_size <= MOST_BYTES):
            return None
        lines = file.read_text("utf-8-sig", errors="replace").split("\n")
        made = Path(place.module).stat().st_mtime if place.offset and Path(place.module).exists() else profile.job.start
    except OSError:
        return None
    first = max(place.line - AROUND, 1)
    shown = [line.expandtabs(4).rstrip() for line in lines[first - 1 : place.line + AROUND]]
    if place.line > len(lines):
        return None
    indent = min((len(line) - len(line.lstrip()) for line in shown if line), default=0)
    return Excerpt(dict(enumerate((it[indent:][:LONGEST_LINE] for it in shown), first)), status.st_mtime > made)
