"""The spools that epilogs have gathered, as runs that can be recovered."""

import contextlib
import re
import stat
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ipm.launch import spool
from ipm.site import slurm
from ipm.site.config import Site
from ipm.site.heads import Head, head_of_spools

_NAME = re.compile(r"([0-9]+)\.\w+", re.ASCII)


class Gathered(NamedTuple):
    """What one node's epilog took of one job."""

    folder: Path
    job_id: str
    owner: int
    group: int


class DeadRun(NamedTuple):
    cookie: str
    folders: list[Path]
    ended: float | None
    head: Head | None  # None if no spool can be read


def gathered(site: Site) -> Iterator[Gathered]:
    for folder in sorted(site.gathered.iterdir()):
        with contextlib.suppress(FileNotFoundError):
            if (name := _NAME.fullmatch(folder.name)) and stat.S_ISDIR((status := folder.lstat()).st_mode):
                yield Gathered(folder, name[1], status.st_uid, status.st_gid)


def dead_runs(of_one_user: list[Gathered]) -> Iterator[DeadRun]:
    by_cookie = defaultdict(list)
    for it in of_one_user:
        for cookie in spool.cookies(it.folder):
            by_cookie[cookie].append(it)
    heads = {cookie: head_of_spools([it.folder for it in places], cookie) for cookie, places in by_cookie.items()}
    for cookie, places in sorted(by_cookie.items()):
        folders = [it.folder for it in places]
        ended = min(filter(None, map(_epilogs_stamp, folders)), default=None)
        if head := heads[cookie]:
            is_last = all(it.start <= head.start for it in heads.values() if it and it.job_id == head.job_id)
            ended = _time_of_death(head, slurm.endings(places[0].job_id), ended, is_last)
            head = head._replace(wall_s=max(head.wall_s, (ended or 0) - head.start))
        yield DeadRun(cookie, folders, ended, head)


def _time_of_death(
    head: Head, endings: dict[str, tuple[str, float]], epilog: float | None, is_last: bool
) -> float | None:
    """The script may go on long after a run has died. None leaves the run's last recorded event as its end."""
    if step := endings.get(f"{head.job_id}.{head.step}"):
        return min(step[1], epilog or step[1])
    script_went_on = endings.get(head.job_id, ("", 0))[0] in ("COMPLETED", "FAILED")
    return epilog if is_last and not script_went_on else None


def _epilogs_stamp(folder: Path) -> float | None:
    with contextlib.suppress(OSError, ValueError):
        if (file := folder / "ended").is_file():
            with file.open() as opened:
                return seconds if 0 < (seconds := float(opened.read(40))) < 1e10 else None
    return None
