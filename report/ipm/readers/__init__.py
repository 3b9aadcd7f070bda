"""Profiles from files: format 1, and the logs of IPM 0.98 to 2.0.6."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeVar

from ipm.errors import InputError
from ipm.model import Profile
from ipm.readers.builder import ProfileBuilder
from ipm.readers.stream import Element, UnescapedLog, read_tasks

__all__ = ["read_into", "read_profile"]

Built = TypeVar("Built", covariant=True)


class Builder(Protocol[Built]):
    def add_task(self, task: Element) -> None: ...

    def finish(self, root: Element) -> Built: ...


def read_profile(path: str | PathLike[str], on_progress: Callable[[int, int], None] | None = None) -> Profile:
    """Raises InputError for a bad file. `on_progress` gets the bytes read so far and the file's size."""
    return read_into(ProfileBuilder, path, on_progress)


def read_into(
    new_builder: Callable[[Path], Builder[Built]],
    path: str | PathLike[str],
    on_progress: Callable[[int, int], None] | None = None,
) -> Built:
    def read(escape: bool) -> Built:
        builder = new_builder(file)
        return builder.finish(read_tasks(file, builder.add_task, on_progress, escape))

    file = Path(path)
    try:
        try:
            return read(escape=False)
        except UnescapedLog:
            return read(escape=True)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{path}: the profile is damaged: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
