"""Profiles from files: format 1, and the logs of IPM 0.98 to 2.0.6."""

from collections.abc import Callable, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeVar

from ipm.base.errors import InputError
from ipm.base.progress import Update, progress
from ipm.base.text import printable
from ipm.model.profile import Profile
from ipm.readers.builder import ProfileBuilder
from ipm.readers.header import Header
from ipm.readers.traffic import TrafficReader
from ipm.readers.xml.hents import Hents
from ipm.readers.xml.stream import Element, Rewrite, UnescapedLog, read_tasks
from ipm.readers.xml.unescaped import escape_user_text

Built = TypeVar("Built", covariant=True)


class Builder(Protocol[Built]):
    def add_task(self, task: Element) -> None: ...

    def finish(self, root: Element) -> Built: ...


def read_profile(path: str | PathLike[str], on_progress: Update | None = None) -> Profile:
    """Raises InputError for a bad file. `on_progress` gets the bytes read so far and the file's size."""
    hents, traffic = Hents(), TrafficReader()
    return read_into(
        lambda header: ProfileBuilder(Path(path), header, hents, traffic),
        path,
        on_progress,
        [traffic.cut_out, hents.cut_out],
    )


def read_with_progress(path: str | PathLike[str]) -> Profile:
    """How commands read a profile."""
    with progress(f"reading {Path(path).name}") as update:
        return read_profile(path, update)


def read_into(
    new_builder: Callable[[Header], Builder[Built]],
    path: str | PathLike[str],
    on_progress: Update | None = None,
    rewrites: Sequence[Rewrite] = (),
) -> Built:
    def read(*first: Rewrite) -> Built:
        tasks = read_tasks(Path(path), on_progress, [*first, *rewrites])
        if (first_task := next(tasks, None)) is None:
            raise InputError("the profile holds no ranks")
        root = first_task.getroottree().getroot()
        builder = new_builder(Header(root))
        for task in chain([first_task], tasks):
            builder.add_task(task)
        return builder.finish(root)

    try:
        try:
            return read()
        except UnescapedLog:
            return read(escape_user_text)
    except (ValueError, OverflowError) as error:
        raise InputError(printable(f"{path}: the profile is damaged: {error}")) from None
    except InputError as error:
        raise InputError(printable(f"{path}: {error}")) from None
