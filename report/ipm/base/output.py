"""Writing results: a file whole or not at all, and a plain message where that fails."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from ipm.base.errors import InputError


def write_file(path: Path, content: str | bytes, inputs: Iterable[Path] = ()) -> None:
    """Makes missing folders, and refuses to write over any of `inputs`. On failure, an older file stays as it was."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"cannot write {path}: it is the input; choose another name")
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a rename would replace /dev/stdout or a pipe
        else:
            _replace(Path(os.path.realpath(path)), data)  # resolve() raises RuntimeError on a loop of links
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _replace(path: Path, data: bytes) -> None:
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".ipm-{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
