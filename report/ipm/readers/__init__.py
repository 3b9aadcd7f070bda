"""Profiles from files: format 1, and the logs of IPM 0.98 to 2.0.6."""

from functools import partial
from os import PathLike
from pathlib import Path

from ipm.base.errors import InputError
from ipm.base.progress import Update, progress
from ipm.base.text import printable
from ipm.model.profile import Profile
from ipm.readers.builder import BULKS, ProfileBuilder
from ipm.readers.header import Header
from ipm.readers.xml.native import parse
from ipm.readers.xml.source import file_chunks
from ipm.readers.xml.stream import read_pieces


def read_profile(path: str | PathLike[str], on_progress: Update | None = None, samples: bool = True) -> Profile:
    """Raises InputError for a bad file. `on_progress` gets the bytes read so far and the file's size."""
    try:
        return _read(Path(path), on_progress, "" if samples else "samples")
    except (ValueError, OverflowError) as error:
        raise InputError(printable(f"{path}: the profile is damaged: {error}")) from None
    except InputError as error:
        raise InputError(printable(f"{path}: {error}")) from None


def read_with_progress(path: str | PathLike[str]) -> Profile:
    """How commands read a profile."""
    with progress(f"reading {Path(path).name}") as update:
        return read_profile(path, update)


def _read(path: Path, on_progress: Update | None, skipped_tag: str) -> Profile:
    root, builder = None, None
    for piece in read_pieces(file_chunks(path, on_progress), partial(parse, bulks=BULKS, skipped_tag=skipped_tag)):
        own_root = piece.elements[0]
        root = own_root.makeelement(own_root.tag, own_root.attrib) if root is None else root
        root.extend([child for child in own_root if child.tag != "task"])
        if tasks := own_root.findall("task"):
            builder = builder or ProfileBuilder(path, Header(root))
            builder.add_tasks(tasks, piece)
    if root is None or builder is None:
        raise InputError("the profile holds no ranks")
    return builder.finish(root)
