"""The centre's folders. Users write only in those of the days and in `spools`, and root makes all that lies above."""

import contextlib
import os
import shutil
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from ipm.base.errors import InputError
from ipm.site.config import Site
from ipm.workload.access import group_id

DAYS_AHEAD = 366  # so that jobs are not disturbed if the nightly command stops
DAY_S = 86400


def day_folder(site: Site, day: date) -> Path:
    return site.profiles / f"{day:%Y/%m/%d}"


def day_folders(top: Path) -> Iterator[tuple[date, Path]]:
    for folder in sorted(top.glob("[0-9][0-9][0-9][0-9]/[0-9][0-9]/[0-9][0-9]")):
        with contextlib.suppress(ValueError):
            yield date(*map(int, folder.parts[-3:])), folder


def make_folders(site: Site) -> None:
    group = group_id(site.group) if site.group else None
    for folder in reversed(site.folder.parents):
        if not folder.exists():
            _make(folder, 0o755)
    for folder in (site.folder, site.profiles, site.page.parent):
        _make(folder, 0o755)
    _make(site.gathered, 0o1777)
    # A node in another time zone may still have yesterday.
    for ahead in range(-1, DAYS_AHEAD):
        folder = day_folder(site, date.today() + timedelta(ahead))
        _make(folder.parents[1], 0o755)
        _make(folder.parent, 0o755)
        _make(folder, 0o1777 if group is None else 0o3777, group)


def _make(folder: Path, mode: int, group: int | None = None) -> None:
    folder.mkdir(exist_ok=True)
    if folder.stat().st_uid != os.geteuid():
        raise InputError(f"{folder} belongs to another user, who could then take or remove every job's files")
    if group is not None:
        os.chown(folder, -1, group)
    folder.chmod(mode)


def remove_old(site: Site) -> int:
    """Days that ended over `keep_days` ago, and what else lay that long among the spools. Returns the days' number."""
    old = [folder for day, folder in day_folders(site.profiles) if (date.today() - day).days > site.keep_days]
    for folder in old:
        remove(folder)
        for above in folder.parents[:2]:
            with contextlib.suppress(OSError):
                above.rmdir()
    for path in site.gathered.iterdir():
        with contextlib.suppress(FileNotFoundError):
            if time.time() - path.lstat().st_ctime > site.keep_days * DAY_S:
                remove(path)
    return len(old)


def remove(path: Path) -> None:
    """Follows no link, also none that appears meanwhile. What a user has made unremovable stays."""
    with contextlib.suppress(OSError, RecursionError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
