"""Call sites as places in the source."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from ipm.analyses.binaries import Code, look_up
from ipm.model.columns import Ints
from ipm.model.profile import NONE, Binary, Profile, Site, cached_per_profile

_SYSTEM_LIBRARY = re.compile(
    r"^(/usr(/local)?)?/lib(64)?/|/lib(scalapack|blacs|mkl_|sci_|petsc|hdf5|p?netcdf|fftw3|HYPRE|python)[^/]*$"
)
_SCALAPACK_INNARDS = ("BI_", "PB_")
_SYSTEM_SOURCE = re.compile(r"^/usr(/local)?/(include|lib)/|/include/(c\+\+|bits|boost)/|/mpi/cxx/|/mpicxx\.h$")


@dataclass(frozen=True)
class Place:
    """One frame of a site. What cannot be known for sure is None."""

    function: str | None
    file: str | None
    line: int | None
    module: str  # the path of the program or library
    offset: int

    def __str__(self) -> str:
        """`solve.c:12 (halo)`, or as much of it as is known."""
        if self.file is None:
            where = f"{PurePosixPath(self.module).name}+{self.offset:#x}"
        else:
            where = f"{PurePosixPath(self.file).name}:{self.line}"
        return f"{where} ({_without_parameters(self.function)})" if self.function else where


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
            offsets[frame.binary].add(frame.offset)
    codes = {binary: look_up(binary, sorted(wanted)) for binary, wanted in offsets.items()}
    return [_source(site, codes) for site in profile.sites]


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


def chain_text(frames: tuple[Place, ...]) -> str:
    return " < ".join(map(str, frames))


def bare_source(site: Site) -> Source:
    """A site as modules and offsets, without opening any of them."""
    return _source(site, defaultdict(dict))


def _source(site: Site, codes: dict[Binary, dict[int, list[Code]]]) -> Source:
    frames = [
        (binary, Place(*code, binary.path, offset))
        for binary, offset in site
        for code in codes[binary].get(offset, [Code(None)])
    ]
    own = [at for at, (binary, place) in enumerate(frames) if _is_own(binary, place)]
    with_line = [at for at in own if frames[at][1].file]
    chosen = (with_line or own or [len(frames) - 1])[0]
    inner = (place.function for binary, place in reversed(frames[:chosen]) if not binary.is_program)
    return Source(
        place=frames[chosen][1],
        routines=tuple(dict.fromkeys(_without_parameters(name) for name in inner if name)),
        caller=next((frames[at][1] for at in own if frames[at][0].is_program), None),
        frames=tuple(place for _, place in frames),
        called_from=tuple(frames[at][1] for at in own if at > chosen),
    )


def _is_own(binary: Binary, place: Place) -> bool:
    in_system_library = not binary.is_program and _SYSTEM_LIBRARY.search(binary.path)
    return not in_system_library and not _SYSTEM_SOURCE.search(place.file or "")


def _without_parameters(function: str) -> str:
    """A C++ signature is too long for a sentence."""
    return re.sub(r"(?<=[\w>])(?<!operator)\(.*", "", function)
