"""Profiles from files: format 1, and the logs of IPM 0.98 to 2.0.6."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from ipm.errors import InputError
from ipm.model import Profile
from ipm.readers.builder import ProfileBuilder
from ipm.readers.stream import UnescapedLog, read_tasks

__all__ = ["read_profile"]


def read_profile(path: str | PathLike[str], on_progress: Callable[[int, int], None] | None = None) -> Profile:
    """Raises InputError for a bad file. `on_progress` gets the bytes read so far and the file's size."""
    try:
        try:
            return _read(Path(path), on_progress, escape=False)
        except UnescapedLog:
            return _read(Path(path), on_progress, escape=True)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: Path, on_progress: Callable[[int, int], None] | None, escape: bool) -> Profile:
    builder = ProfileBuilder(path)
    try:
        return builder.finish(read_tasks(path, builder.add_task, on_progress, escape))
    except (ValueError, OverflowError) as error:
        raise InputError(f"the profile is damaged: {error}") from None
