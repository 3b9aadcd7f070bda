"""Call sites as places in the source."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from ipm.model import Profile, once_a_profile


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
        return f"{where} ({self.function})" if self.function else where


@dataclass(frozen=True)
class Source:
    place: Place  # the user's own line: the innermost frame outside system libraries
    routines: tuple[str, ...]  # the library routines between that line and the call, outermost first
    caller: Place | None  # the first frame in the program itself, which often is `place`
    frames: tuple[Place, ...]  # innermost first, inlined functions included

    def __str__(self) -> str:
        return f"{self.place} via {' > '.join(self.routines)}" if self.routines else str(self.place)


@once_a_profile
def sources(profile: Profile) -> list[Source]:
    """One for each of `profile.sites`."""
    found = []
    for site in profile.sites:
        frames = tuple(Place(None, None, None, frame.binary.path, frame.offset) for frame in site)
        caller = next((place for place, frame in zip(frames, site, strict=True) if frame.binary.is_program), None)
        found.append(Source(caller or frames[-1], (), caller, frames))
    return found
