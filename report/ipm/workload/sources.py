"""Finding jobs in folders: their profiles, and the parts that nobody has joined."""

import contextlib
import hashlib
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ipm.base.errors import InputError
from ipm.launch.spool import is_parts_folder

# IPM 0.98 named its logs USER.STAMP.0.
_PROFILE_NAME = re.compile(r"(\.xml|\.\d{9,10}(\.\d+)+)(\.gz)?$", re.IGNORECASE)
OnFault = Callable[[str], None]


class Source(NamedTuple):
    """A profile, or the folders of one job's parts: ranks that end around midnight may choose different dates."""

    paths: tuple[str, ...]
    is_parts: bool
    stamp: str  # the same for as long as it is untouched, so that adding it again need not open it
    size: int

    @property
    def path(self) -> str:
        return self.paths[0]


def source_at(*paths: str) -> Source:
    """Raises OSError, or InputError for what is no profile."""
    statuses = [os.stat(path) for path in paths]  # noqa: PTH116 (a Path costs more than the stat)
    is_parts = stat.S_ISDIR(statuses[0].st_mode)
    if not (is_parts or stat.S_ISREG(statuses[0].st_mode)):
        raise InputError(f"{paths[0]}: not a regular file")
    return Source(paths, is_parts, stamp_of(paths, statuses), statuses[0].st_size)


def stamp_of(paths: Iterable[str], statuses: Iterable[os.stat_result]) -> str:
    facts = (f"{it.st_size} {it.st_mtime_ns} {it.st_ctime_ns} {path}" for it, path in zip(statuses, paths, strict=True))
    return hashlib.sha256(os.fsencode("\0".join(facts))).hexdigest()[:32]


def job_paths(paths: Iterable[Path], on_fault: OnFault) -> Iterator[tuple[str, ...]]:
    """Each named file, and what is named like a profile or like parts below each named folder. Parts come last."""
    parts: dict[tuple[str, int], list[str]] = {}
    for named in map(Path.resolve, paths):
        is_searched = named.is_dir() and not is_parts_folder(named)
        for path, is_folder in _search(str(named), on_fault) if is_searched else [(str(named), named.is_dir())]:
            if is_folder:
                with contextlib.suppress(FileNotFoundError):  # Anyone can take a folder's name, but not its owner.
                    parts.setdefault((Path(path).name, Path(path).lstat().st_uid), []).append(path)
            else:
                yield (path,)
    yield from map(tuple, parts.values())


def _search(top: str, on_fault: OnFault) -> Iterator[tuple[str, bool]]:
    """Each path, and whether it is a folder of parts."""
    trusted = {0, os.geteuid(), Path(top).stat().st_uid}
    waiting, seen = [top], set()
    while waiting:
        folder, inner = waiting.pop(), []
        try:
            status = Path(folder).stat()
            entries = [] if (status.st_dev, status.st_ino) in seen else list(os.scandir(folder))
            seen.add((status.st_dev, status.st_ino))
        except OSError as error:
            on_fault(f"{folder}: cannot read it: {error.strerror}")
            continue
        for entry in sorted(entries, key=lambda entry: entry.name):
            if fault := entry.is_symlink() and _link_fault(entry.path, trusted):
                on_fault(f"{entry.path}: {fault}")
            elif not entry.is_dir():
                if _PROFILE_NAME.search(entry.name) and not entry.name.startswith("."):
                    yield entry.path, False
            elif is_parts_folder(Path(entry.name)):
                yield entry.path, True
            else:
                inner.append(entry.path)
        waiting += reversed(inner)


def _link_fault(path: str, trusted: set[int]) -> str | None:
    """In a folder that is open to all, any user could link to the whole file system, or to a device."""
    link = Path(path)
    try:
        target, maker = link.stat(), link.lstat().st_uid
    except OSError as error:
        return f"cannot follow the link: {error.strerror}"
    is_foreign = maker not in trusted and (stat.S_ISDIR(target.st_mode) or target.st_uid != maker)
    return "another user made this link; name it to add what it leads to" if is_foreign else None
