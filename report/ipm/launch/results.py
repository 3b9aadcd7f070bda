"""Finds what one run of a job left, among the profiles and spools of other jobs."""

import contextlib
import datetime
import mmap
import os
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from ipm.launch import spool


def names_folder(outfile: str) -> bool:
    """Such a name for a profile, in IPM_OUTFILE or after -o, is taken for its folder."""
    return outfile.endswith("/") or os.path.isdir(outfile)  # noqa: PTH112 (Path's raises where it may not look)


def _is_special(outfile: str) -> bool:
    """The library will not replace a device or a pipe, and writes to the folder that the job started in."""
    with contextlib.suppress(OSError):
        return stat.S_IFMT(Path(outfile).stat().st_mode) not in (stat.S_IFREG, stat.S_IFDIR)
    return False


class Results:
    """Made before the job starts. A new file is the job's if it holds the job's IPM_RUN_ID."""

    def __init__(self, settings: Mapping[str, str]) -> None:
        self._start_folder = Path.cwd()
        outfile = settings.get("IPM_OUTFILE", "")
        if _is_special(outfile):
            outfile = str(self._start_folder)
        self.outfile = Path(outfile).absolute() if outfile and not names_folder(outfile) else None
        self.folder = self.outfile.parent if self.outfile else Path(outfile or settings["IPM_LOGDIR"]).absolute()
        self.spool = Path(settings["IPM_SPOOL"]) if settings.get("IPM_SPOOL") else None
        self._tag = f"IPM_RUN_ID={settings['IPM_RUN_ID']}".encode()
        self._first_day = datetime.date.today()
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
        """IPM_LOG_BY_DATE adds a folder a day, and the library falls back on the current and temporary ones."""
        days = (
            self._first_day + datetime.timedelta(n) for n in range((datetime.date.today() - self._first_day).days + 1)
        )
        for folder in {
            self.folder,
            self._start_folder,
            spool.temporary_folder(),
            *(self.folder / f"{day:%Y/%m/%d}" for day in days),
        }:
            with contextlib.suppress(OSError):
                for path in folder.iterdir():
                    if path.name.endswith(".ipm.xml") or (self.outfile and path.name.startswith(self.outfile.stem)):
                        yield path
