"""Call sites as places in the source."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from ipm.analyses.binaries.categories import LIBRARIES, CategoryTable
from ipm.analyses.binaries.lines import Code, look_up
from ipm.analyses.binaries.remedies import why_no_lines
from ipm.analyses.binaries.symbols import ENTRY
from ipm.model.columns import Ints
from ipm.model.profile import NONE, Binary, Frame, Profile, ScriptLine, Site, cached_per_profile

_SYSTEM_LIBRARY = re.compile(
    r"^(/usr(/local)?)?/lib(64)?/|/lib(scalapack|blacs|mkl_|sci_|petsc|hdf5|p?netcdf|fftw3|HYPRE|python)[^/]*$"
)
_SCALAPACK_INNARDS = ("BI_", "PB_")
_SYSTEM_SOURCE = re.compile(r"^/usr(/local)?/(include|lib)/|/include/(c\+\+|bits|boost)/|/mpi/cxx/|/mpicxx\.h$")
_INSTALLED_SCRIPT = re.compile(r"/(site|dist)-packages/|/lib(64)?/python[\d.]+t?/|^<frozen ")


@dataclass(frozen=True)
class Place:
    """One frame of a site. What cannot be known for sure is None."""

    function: str | None
    file: str | None
    line: int | None
    module: str  # the path of the program, library or script
    offset: int  # 0 in a script

    def __str__(self) -> str:
        """`solve.c:12 (halo)`, or as much of it as is known."""
        if self.file is None:
            where = f"{PurePosixPath(self.module).name}+{self.offset:#x}"
        else:
            where = f"{PurePosixPath(self.file).name}:{self.line}"
        return f"{where} ({without_parameters(self.function)})" if self.function else where


@dataclass(frozen=True)
class Source:
    place: Place  # the user's own line: the innermost frame outside system libraries
    routines: tuple[str, ...]  # the library routines between that line and the call, outermost first
    caller: Place | None  # the first frame in the program itself, which often is `place`
    frames: tuple[Place, ...]  # innermost first, inlined functions included
    called_from: tuple[Place, ...]  # the user's own frames that led to `place`, innermost first

    def __str__(self) -> str:
        """Short enough for a sentence."""
        names = [name for name in self.routines if not name.startswith(_SCALAPACK_INNARDS)] or list(self.routines)
        if len(names) > 5:
            names[1:-3] = ["..."]
        return f"{self.place} via {' > '.join(names)}" if names else str(self.place)


@cached_per_profile
def sources(profile: Profile) -> list[Source]:
    """One for each of `profile.sites`."""
    offsets: dict[Binary, set[int]] = defaultdict(set)
    for site in profile.sites:
        for frame in site:
            if isinstance(frame, Frame):
                offsets[frame.binary].add(frame.offset - 1)
    codes = {binary: look_up(binary, sorted(wanted)) for binary, wanted in offsets.items()}
    table = CategoryTable()
    return [_source(_with_layers(_steps_of(site, codes), table)) for site in profile.sites]


@cached_per_profile
def same_sites(profile: Profile) -> Ints:
    """For each row, the first site that is the same as its own, or NONE.

    Sites are the same if all their frames are on the same lines, as the copies in an unrolled loop are.
    """
    first: dict[tuple[object, ...], int] = {}
    same = []
    for site, source in enumerate(sources(profile)):
        lines = ((frame.function, frame.file or frame.module, frame.line or frame.offset) for frame in source.frames)
        same.append(first.setdefault(tuple(lines), site))
    return np.array([*same, NONE], np.int32)[profile.rows.site]


@cached_per_profile
def lacks_of_lines(profile: Profile) -> dict[str, str]:
    """For each binary that has a site without a line, by its path: why, and the cure."""
    lacking = {source.place.module for source in sources(profile) if source.place.file is None}
    binaries = {it.binary for site in profile.sites for it in site if isinstance(it, Frame)}
    return {it.path: why_no_lines(it) for it in sorted(binaries) if it.path in lacking and it.path.startswith("/")}


def chain_text(frames: tuple[Place, ...]) -> str:
    return " < ".join(map(str, frames))


def bare_source(site: Site) -> Source:
    """A site as modules and offsets, without opening any of them."""
    return _source(_steps_of(site, defaultdict(dict)))


class _Step(NamedTuple):
    place: Place
    is_own: bool
    in_program: bool  # or in the user's script


def _steps(frame: Frame | ScriptLine, codes: dict[Binary, dict[int, list[Code]]]) -> list[_Step]:
    if isinstance(frame, ScriptLine):
        is_own = is_own_script(frame.path)
        return [_Step(Place(*frame, frame.path, 0), is_own, is_own)]
    binary, offset = frame
    return [
        _Step(
            Place(*code, binary.path, offset),
            not is_system_library(binary) and not is_system_source(code.file) and code.function != ENTRY,
            binary.is_program,
        )
        for code in codes[binary].get(offset - 1, [Code(None)])
    ]


def _steps_of(site: Site, codes: dict[Binary, dict[int, list[Code]]]) -> list[_Step]:
    return [step for frame in site for step in _steps(frame, codes)]


def _with_layers(steps: list[_Step], table: CategoryTable) -> list[_Step]:
    """A library that is linked into the program is not the user's, and nor are the helpers that it calls."""
    native = [at for at, step in enumerate(steps) if step.in_program and step.place.offset]
    entry = max((at for at in native if table.listed("", steps[at].place.function) in LIBRARIES), default=None)
    if entry is None:
        return steps
    files = (None, steps[entry].place.file)
    return [
        _Step(it.place, False, False) if at <= entry and it.place.file in files else it for at, it in enumerate(steps)
    ]


def _source(steps: list[_Step]) -> Source:
    own = [at for at, step in enumerate(steps) if step.is_own]
    if scripts := [at for at, step in enumerate(steps) if not step.place.offset]:
        compiled = [at for at in own if steps[at].place.file and is_own_script(steps[at].place.module)]
        own = [at for at in own if at in scripts or at in compiled] or scripts[:1]
    with_line = [at for at in own if steps[at].place.file]
    chosen = (with_line or own or [len(steps) - 1])[0]
    inner = (step.place.function for step in reversed(steps[:chosen]) if not step.in_program)
    return Source(
        place=steps[chosen].place,
        routines=tuple(dict.fromkeys(without_parameters(name) for name in inner if name)),
        caller=next((steps[at].place for at in own if steps[at].in_program), None),
        frames=tuple(step.place for step in steps),
        called_from=tuple(steps[at].place for at in own if at > chosen),
    )


def is_system_library(binary: Binary) -> bool:
    return not binary.is_program and bool(_SYSTEM_LIBRARY.search(binary.path))


def is_system_source(file: str | None) -> bool:
    return bool(_SYSTEM_SOURCE.search(file or ""))


def is_own_script(path: str) -> bool:
    """Not of the standard library or an installed package."""
    return not _INSTALLED_SCRIPT.search(path)


def without_parameters(function: str) -> str:
    """A C++ signature is too long for a sentence."""
    return re.sub(r"(?<=[\w>])(?<!operator)\(.*", "", function)
