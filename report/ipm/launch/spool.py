"""Spools, by way of ipm-recover: only that program knows their format."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path
from typing import IO

from ipm.base.errors import InputError
from ipm.launch.installation import installed

MEMORY_FOLDER = Path("/dev/shm")
ROOM_BYTES = 2**29  # MPI needs /dev/shm too, and a container's is often tiny.


def default_folder() -> Path:
    """Local storage that every node has, with nothing to create or to leave behind."""
    if os.access(MEMORY_FOLDER, os.W_OK) and shutil.disk_usage(MEMORY_FOLDER).free >= ROOM_BYTES:
        return MEMORY_FOLDER
    return temporary_folder()


def temporary_folder() -> Path:
    """The library's choice. Python's differs, and fails where no folder can be written."""
    named = Path(os.environ.get("TMPDIR", ""))
    return named if named.is_absolute() else Path("/tmp")


def chosen_folder() -> Path:
    return Path(os.environ.get("IPM_SPOOL") or default_folder()).absolute()


def files(folder: Path, cookie: str = "*") -> list[Path]:
    with contextlib.suppress(OSError):  # The library warns of a bad folder, and the job runs all the same.
        return list(folder.glob(f"ipm-{cookie}.*.spool"))
    return []


def cookies(folder: Path) -> set[str]:
    return {path.name.removeprefix("ipm-").rsplit(".", 2)[0] for path in files(folder)}


def recover(folders: list[Path], target: Path, cookie: str | None = None, ended: float | None = None) -> list[str]:
    """Writes the profile of that job, or of the newest, to `target`. Returns notes on absent ranks and other jobs."""
    options = ([] if cookie is None else ["--job", cookie]) + ([] if ended is None else ["--ended", f"{ended:.6f}"])
    with target.open("wb") as profile:
        return _run([*options, *(str(folder.absolute()) for folder in folders)], profile)


def gather(folder: Path, destination: Path, cookie: str | None = None) -> list[str]:
    """Moves this node's spools of that job, or of all dead jobs."""
    options = [] if cookie is None else ["--job", cookie]
    return _run(["--gather", *options, str(folder.absolute()), str(destination.absolute())], subprocess.DEVNULL)


def _run(arguments: list[str], output: IO[bytes] | int) -> list[str]:
    program = installed("bin/ipm-recover")
    done = subprocess.run([program, *arguments], stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE)
    notes = [line.removeprefix(f"{program.name}: ") for line in os.fsdecode(done.stderr).splitlines()]
    if done.returncode:
        del notes[1:-1]  # There may be one for each rank; the first shows the cause and the last sums up.
        raise InputError("; ".join(notes) or f"{program} ended with status {done.returncode}")
    return notes
