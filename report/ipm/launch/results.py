"""Finds what one run of a job left, among the profiles and spools of other jobs."""

import contextlib
import mmap
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from ipm.launch import spool
from ipm.launch.settings import read_settings


class Results:
    """Made before the job starts. A new file is the job's if it holds the job's IPM_RUN_ID."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment, self._started = environment, time.time()
        self.settings = read_settings(environment)
        self.outfile, self.folder, self.spool = self.settings.outfile, self.settings.folders[0], self.settings.spool
        self._tag = f"IPM_RUN_ID={environment['IPM_RUN_ID']}".encode()
        self._old_files = set(self._candidates()) - {self.outfile}
        self._old_cookies = spool.cookies(self.spool) if self.spool else set()

    def profiles(self) -> list[Path]:
        """One for each world that reached its end."""
        return sorted(path for path in set(self._candidates()) - self._old_files if self.is_ours(path))

    def new_cookies(self) -> list[str]:
        """The jobs, this one or others, that have left spools since this one started."""
        return sorted(spool.cookies(self.spool) - self._old_cookies) if self.spool else []

    def is_ours(self, profile: Path) -> bool:
        try:
            if not profile.is_file():
                return False
            with profile.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                return data.find(b"<ipm_job_profile", 0, 1024) >= 0 and data.find(self._tag) >= 0
        except (OSError, ValueError):
            return False

    def _candidates(self) -> Iterator[Path]:
        for folder in {*self.settings.folders, *read_settings(self._environment, self._started).folders}:
            with contextlib.suppress(OSError):
                for path in folder.iterdir():
                    if path.name.endswith(".ipm.xml") or (self.outfile and path.name.startswith(self.outfile.stem)):
                        yield path
