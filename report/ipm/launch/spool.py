"""Spools and parts, by way of ipm-recover: only that program knows their format."""

import contextlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from ipm.base.scratch import MEMORY_FOLDER
from ipm.launch.installation import run_recover
from ipm.launch.settings import read_settings

ROOM_BYTES = 2**29  # MPI needs /dev/shm too, and a container's is often tiny.


def default_folder() -> Path:
    """Local storage that every node has, with nothing to create or to leave behind."""
    if os.access(MEMORY_FOLDER, os.W_OK) and shutil.disk_usage(MEMORY_FOLDER).free >= ROOM_BYTES:
        return Path(MEMORY_FOLDER)
    return read_settings(os.environ).folders[-1]


def chosen_folder() -> Path:
    return read_settings(os.environ).spool or default_folder()


def files(folder: Path, cookie: str = "*") -> list[Path]:
    with contextlib.suppress(OSError):  # The library warns of a bad folder, and the job runs all the same.
        return list(folder.glob(f"ipm-{cookie}.*.spool"))
    return []


def cookies(folder: Path) -> set[str]:
    return {path.name.removeprefix("ipm-").rsplit(".", 2)[0] for path in files(folder)}


def is_parts_folder(path: Path) -> bool:
    """By its name. A part is the spool of a rank that ended and did not merge."""
    return path.name.startswith("ipm-") and path.name.endswith(".parts")


def recover(folders: Sequence[Path], target: IO[bytes], cookie: str | None, ended: float | None) -> list[str]:
    """Writes the profile of that job, or of the newest, to `target`. Returns notes on absent ranks and other jobs."""
    options = ([] if cookie is None else ["--job", cookie]) + ([] if ended is None else ["--ended", f"{ended:.6f}"])
    return run_recover([*options, *_words(folders)], target)[1]


def profile_name(folders: Sequence[Path], cookie: str) -> str:
    """The file name that the library would have given the job's profile."""
    return run_recover(["--name", "--job", cookie, *_words(folders)])[0].decode().strip()


def gather(folder: Path, destination: Path, cookie: str | None = None) -> list[str]:
    """Moves this node's spools of that job, or of all dead jobs."""
    options = [] if cookie is None else ["--job", cookie]
    return run_recover(["--gather", *options, *_words([folder, destination])])[1]


def _words(folders: Sequence[Path]) -> list[str]:
    """Absolute, so that none passes for an option."""
    return [str(folder.absolute()) for folder in folders]
