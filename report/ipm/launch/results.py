"""Finds what one run of a job left, among the profiles, parts and spools of other jobs."""

import contextlib
import os
import re
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from io import BufferedIOBase
from pathlib import Path

from ipm.base.zipped import unzipped
from ipm.launch import spool
from ipm.launch.settings import read_settings

RUN_ID = b"IPM_RUN_ID="
HEAD_BYTES = 1 << 20  # A profile's first task, and a spool's settings, begin within this.


class Results:
    """Made before the job starts. A new file is the job's if it holds the job's IPM_RUN_ID."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment, self._started = environment, time.time()
        self.settings = read_settings(environment)
        self.outfile, self.folder, self.spool = self.settings.outfile, self.settings.folders[0], self.settings.spool
        self._tag = RUN_ID + environment["IPM_RUN_ID"].encode()
        self._old_paths = set(self._candidates()) - {self.outfile}
        self._old_cookies = spool.cookies(self.spool) if self.spool else set()

    def profiles(self) -> list[Path]:
        """One for each world that reached its end."""
        return sorted(path for path in set(self._candidates()) - self._old_paths if self.is_ours(path))

    def leftovers(self) -> dict[str, list[Path]]:
        """By cookie, the folders in which new jobs have left spools or parts, but for those known to be others'."""
        found = defaultdict(list)
        if self.spool:
            for cookie in spool.cookies(self.spool) - self._old_cookies:
                found[cookie].append(self.spool)
        for folder in filter(spool.is_parts_folder, sorted(set(self._candidates()) - self._old_paths)):
            for cookie in spool.cookies(folder):
                found[cookie].append(folder)
        return {cookie: folders for cookie, folders in sorted(found.items()) if self._may_be_ours(cookie, folders)}

    def spooling(self) -> dict[str, Path]:
        """By cookie, the folder of each world that has spools and is surely this run's."""
        if not (folder := self.spool):
            return {}
        new = sorted(spool.cookies(folder) - self._old_cookies)
        return {cookie: folder for cookie in new if any(self._tag in head for head in _own_heads(cookie, [folder]))}

    def _may_be_ours(self, cookie: str, folders: list[Path]) -> bool:
        """A damaged spool names no run, and its damage must not pass in silence."""
        return any(self._tag in head or RUN_ID not in head for head in _own_heads(cookie, folders))

    def is_ours(self, profile: Path) -> bool:
        try:
            if not profile.is_file():
                return False
            with _opened(profile) as file:
                chunk = file.read(HEAD_BYTES)
                if b"<ipm_job_profile" not in chunk[:1024]:
                    return False
                while self._tag not in chunk and (more := file.read(HEAD_BYTES)):
                    chunk = chunk[-len(self._tag) :] + more
                return self._tag in chunk
        except (OSError, EOFError, zlib.error):
            return False

    def _candidates(self) -> Iterator[Path]:
        for folder in {*self.settings.folders, *read_settings(self._environment, self._started).folders}:
            with contextlib.suppress(OSError):
                for path in folder.iterdir():
                    is_outfile = self.outfile and path.name.startswith(self.outfile.stem)
                    if path.name.endswith((".ipm.xml", ".ipm.xml.gz")) or is_outfile or spool.is_parts_folder(path):
                        yield path


def cookie_of(profile: Path) -> str | None:
    """Of a file that the library wrote."""
    found = re.search(rb'<task [^>]*cookie="([\w-]*)"', _head(profile))
    return found[1].decode() if found else None


def _own_heads(cookie: str, folders: list[Path]) -> Iterator[bytes]:
    for path in (path for folder in folders for path in spool.files(folder, cookie)):
        with contextlib.suppress(OSError):
            if path.lstat().st_uid == os.geteuid() and path.is_file():
                yield _head(path)


def _head(path: Path) -> bytes:
    with _opened(path) as file:
        return file.read(HEAD_BYTES)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[BufferedIOBase]:
    with path.open("rb") as file:
        yield unzipped(file)
