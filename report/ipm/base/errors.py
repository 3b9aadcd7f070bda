"""The one exception that is the user's to fix, and any failure in words."""

import traceback
from pathlib import Path


class InputError(Exception):
    """A bad argument or file. The message names the cause; commands print it and exit with status 2."""


def cause_of(error: Exception) -> str:
    """One line. For what may be a fault of ours, it names the place."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror if error.filename is None else f"{error.filename}: {error.strerror}"
    if isinstance(error, ImportError):
        return f"cannot load a library: {(str(error).strip().splitlines() or [''])[-1]}"
    place = "".join(f" at {Path(it.filename).name}:{it.lineno}" for it in traceback.extract_tb(error.__traceback__, -1))
    return f"unexpected {type(error).__name__}{place}: {' '.join(str(error).split())}"
