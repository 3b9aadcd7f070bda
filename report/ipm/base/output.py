"""Writing results: a file whole or not at all, and a plain message where that fails."""

import contextlib
import os
import stat
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ipm.base.errors import InputError


class Readers(NamedTuple):
    """The file's owner, and perhaps a group."""

    group: int | None = None


def write_file(
    path: Path,
    content: str | bytes,
    inputs: Iterable[Path] = (),
    readers: Readers | None = None,
    mode: int | None = None,
) -> None:
    """Makes missing folders, and refuses to write over any of `inputs`. On failure, an older file stays as it was.

    Without `readers` or a `mode`, the file follows the umask, or is its owner's alone in a folder that users share.
    """
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"cannot write {path}: it is the input; choose another name")
        if _is_a_trap(path):
            raise InputError(f"cannot write {path}: another user has put something of that name there")
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a rename would replace /dev/stdout or a pipe
        else:
            _replace(Path(os.path.realpath(path)), data, readers, mode)  # resolve() fails on a loop of links
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _is_a_trap(path: Path) -> bool:
    """In a folder that users share, another's link or FIFO would lead the content to that user."""
    if not os.path.lexists(path) or not path.parent.stat().st_mode & stat.S_ISVTX:
        return False
    status = path.lstat()
    return not stat.S_ISREG(status.st_mode) and status.st_uid not in (0, os.geteuid())


def _replace(path: Path, data: bytes, readers: Readers | None, mode: int | None) -> None:
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".ipm-{os.urandom(6).hex()}.tmp")
    try:
        if path.parent.stat().st_mode & (stat.S_ISVTX | stat.S_IWOTH):
            readers = readers or Readers()
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if readers else 0o666)) as file:
            if readers and readers.group is not None:
                os.fchown(file.fileno(), -1, readers.group)
                os.fchmod(file.fileno(), 0o640)
            if mode is not None:
                os.fchmod(file.fileno(), mode)
            file.write(data)
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
