"""Finds the very binary that a job ran, and its separate debug file."""

import os
import re
import zlib
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ipm.analyses.binaries.elf import Elf, text_at
from ipm.model.profile import Binary

SYSTEM_DEBUG_FOLDER = "/usr/lib/debug"


class BinaryFiles(NamedTuple):
    own: Elf | None  # None if the file is gone, or is another build now
    debug: Elf | None

    def having(self, *sections: str) -> Elf | None:
        return next((elf for elf in self if elf and any(name in elf.sections for name in sections)), None)

    @property
    def with_lines(self) -> Elf | None:
        return self.having(".debug_line", ".zdebug_line")


def files_of(binary: Binary) -> BinaryFiles:
    """A debug file that has the right build id serves even where the binary is gone."""
    own = _unchanged(binary)
    folders = [Path(it) for it in os.environ.get("IPM_DEBUG_PATH", SYSTEM_DEBUG_FOLDER).split(":") if it]
    debug = _by_build_id(binary.build_id.lower(), folders)
    return BinaryFiles(own, debug or (_by_link(own, folders) if own else None))


def _unchanged(binary: Binary) -> Elf | None:
    path = Path(binary.path)
    if not path.is_absolute() or not (elf := Elf(path)).sections:
        return None
    if binary.build_id:
        return elf if elf.build_id() == binary.build_id.lower() else None
    status = path.stat()
    return elf if (status.st_size, status.st_mtime_ns) == (binary.size, binary.mtime_ns) else None


def _by_build_id(build_id: str, folders: list[Path]) -> Elf | None:
    if not re.fullmatch("[0-9a-f]{4,}", build_id):
        return None
    found = (Elf(folder.absolute() / ".build-id" / build_id[:2] / f"{build_id[2:]}.debug") for folder in folders)
    return next((elf for elf in found if elf.build_id() == build_id), None)


def _by_link(own: Elf, folders: list[Path]) -> Elf | None:
    link = own.content(".gnu_debuglink")
    if not (name := Path(text_at(link, 0)).name):
        return None
    home, build_id = own.path.resolve().parent, own.build_id()
    for folder in (home, home / ".debug", *(it / home.relative_to("/") for it in folders), *folders):
        elf = Elf(folder.absolute() / name)
        if elf.sections and (elf.build_id() == build_id if build_id else _checksum(elf.path) == link[-4:]):
            return elf
    return None


def _checksum(path: Path) -> bytes:
    value = 0
    with path.open("rb") as file:
        for piece in iter(partial(file.read, 1 << 20), b""):
            value = zlib.crc32(piece, value)
    return value.to_bytes(4, "little")
