"""A profile's bytes, unzipped, or the reason why they cannot be had."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from pathlib import Path

from ipm.base.errors import InputError
from ipm.base.progress import Update
from ipm.base.zipped import unzipped

ROOT = "ipm_job_profile"
MOST_BYTES = 16 << 30
CHUNK_BYTES = 64 << 10
CUT_OFF = f"the file is cut off: it ends before </{ROOT}>"


def file_chunks(path: Path, on_progress: Update | None = None) -> Iterator[bytes]:
    with _opened(path) as file:
        yield from _chunks(file, on_progress)


@contextmanager
def _opened(path: Path) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as file:
            yield file
    except EOFError:
        raise InputError(CUT_OFF) from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"the gzip file is damaged: {error}") from None
    except IsADirectoryError:
        advice = "`ipm recover` joins its parts" if path.suffix == ".parts" else "name the profile in it (*.ipm.xml)"
        raise InputError(f"this is a folder; {advice}") from None
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None


def _chunks(file: BufferedReader, on_progress: Update | None) -> Iterator[bytes]:
    size = os.fstat(file.fileno()).st_size
    source = unzipped(file)
    done = 0
    for chunk in iter(partial(source.read, CHUNK_BYTES), b""):
        done += len(chunk)
        if max(size, done) > MOST_BYTES:
            raise InputError(f"the file is too large: the limit is {MOST_BYTES >> 30} GiB of XML")
        yield chunk
        if done == CHUNK_BYTES and source is file and size and _lacks_its_end(file, size):
            raise InputError(CUT_OFF)
        if on_progress and size:
            on_progress(file.tell(), size)


def _lacks_its_end(file: BufferedReader, size: int) -> bool:
    """Spares the user reading a large file to its end only to be told that it has none."""
    tail = os.pread(file.fileno(), CHUNK_BYTES, max(size - CHUNK_BYTES, 0))
    return b"</hent>" in tail and f"</{ROOT}".encode() not in tail
