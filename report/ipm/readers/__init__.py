"""Profiles from files: format 1, and the logs of IPM 0.98 to 2.0.6."""

from itertools import chain
from os import PathLike
from pathlib import Path

from ipm.base.errors import InputError
from ipm.base.progress import Update, progress
from ipm.base.text import printable
from ipm.model.profile import Profile
from ipm.readers.builder import ProfileBuilder
from ipm.readers.header import Header
from ipm.readers.samples import drop_samples
from ipm.readers.traffic import TrafficReader
from ipm.readers.xml.hents import Hents
from ipm.readers.xml.stream import Rewrite, UnescapedLog, read_tasks
from ipm.readers.xml.unescaped import escape_user_text


def read_profile(path: str | PathLike[str], on_progress: Update | None = None, samples: bool = True) -> Profile:
    """Raises InputError for a bad file. `on_progress` gets the bytes read so far and the file's size."""
    try:
        try:
            return _read(Path(path), on_progress, *([] if samples else [drop_samples]))
        except UnescapedLog:
            return _read(Path(path), on_progress, escape_user_text)
    except (ValueError, OverflowError) as error:
        raise InputError(printable(f"{path}: the profile is damaged: {error}")) from None
    except InputError as error:
        raise InputError(printable(f"{path}: {error}")) from None


def read_with_progress(path: str | PathLike[str]) -> Profile:
    """How commands read a profile."""
    with progress(f"reading {Path(path).name}") as update:
        return read_profile(path, update)


def _read(path: Path, on_progress: Update | None, *first: Rewrite) -> Profile:
    hents, traffic = Hents(), TrafficReader()
    tasks = read_tasks(path, on_progress, [*first, traffic.cut_out, hents.cut_out])
    if (first_task := next(tasks, None)) is None:
        raise InputError("the profile holds no ranks")
    root = first_task.getroottree().getroot()
    builder = ProfileBuilder(path, Header(root), hents, traffic)
    for task in chain([first_task], tasks):
        builder.add_task(task)
    return builder.finish(root)
