"""Files without a name. They need no room on a disk, and no kill can leave them behind."""

import os
import tempfile
from typing import IO

MEMORY_FOLDER = "/dev/shm"


def scratch_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # Pythons that were built for an old glibc, as conda's are, lack it.
        return os.fdopen(os.memfd_create("ipm"), "wb")
    return tempfile.TemporaryFile(dir=MEMORY_FOLDER if os.access(MEMORY_FOLDER, os.W_OK) else None)


def path_of(file: IO[bytes]) -> str:
    """By this path, other processes of the user can open it too."""
    return f"/proc/{os.readlink('/proc/self')}/fd/{file.fileno()}"  # noqa: PTH115 (it is a number, not a path)
