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
    for cookie, places in sorted(by_cookie.items()):
        folders = [it.folder for it in places]
        ends = [end for end in map(_epilogs_stamp, folders) if end]
        # The script may go on long after a step has died.
        if (head := head_of_spools(folders, cookie)) and head.step:
            step_end = slurm.step_ends([places[0].job_id]).get(f"{head.job_id}.{head.step}")
            ends += [step_end] if step_end else []
        ended = min(ends, default=None)
        yield DeadRun(
            cookie, folders, ended, head and head._replace(wall_s=max(head.wall_s, (ended or 0) - head.start))
        )


def _epilogs_stamp(folder: Path) -> float | None:
    with contextlib.suppress(OSError, ValueError):
        if (file := folder / "ended").is_file():
            with file.open() as opened:
                return seconds if 0 < (seconds := float(opened.read(40))) < 1e10 else None
    return None
