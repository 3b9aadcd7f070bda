"""Finding profiles in folders, and telling one job from another without parsing either."""

import gzip
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

# IPM 0.98 named its logs USER.STAMP.0.
_PROFILE_NAME = re.compile(r"(\.xml|\.\d{9,10}(\.\d+)+)(\.gz)?$", re.IGNORECASE)


def profile_paths(paths: Iterable[Path], on_error: Callable[[OSError], None] | None = None) -> Iterator[str]:
    """Each named file, and the files below each named folder that are named like profiles."""
    for path in map(Path.resolve, paths):
        if not path.is_dir():
            yield str(path)
            continue
        for folder, subfolders, names in os.walk(path, onerror=on_error):
            subfolders.sort()
            yield from (f"{folder}/{name}" for name in sorted(names) if _PROFILE_NAME.search(name) and name[0] != ".")


def file_stamp(path: str, status: os.stat_result) -> str:
    """The same for as long as the file is untouched, so that adding it again need not open it."""
    facts = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {path}"
    return hashlib.sha256(os.fsencode(facts)).hexdigest()[:32]


def job_key(path: str) -> str:
    """A digest of the content, whatever its compression and line ends. Cookies and job ids are not unique."""
    digest = hashlib.sha256()
    with Path(path).open("rb") as file:
        source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        for chunk in iter(partial(source.read, 1 << 16), b""):
            digest.update(chunk.replace(b"\r", b""))
    return digest.hexdigest()[:32]
