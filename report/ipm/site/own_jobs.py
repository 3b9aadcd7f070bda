"""A user's own runs, wherever they lie: as profiles, as parts, or as the spools of a dead job."""

import contextlib
import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ipm.base.errors import InputError
from ipm.launch import spool
from ipm.launch.recovery import recovered
from ipm.launch.settings import read_settings
from ipm.model.profile import Profile
from ipm.readers import read_with_progress
from ipm.site import slurm
from ipm.site.config import Site
from ipm.site.dead_jobs import dead_runs, gathered
from ipm.site.folders import day_folders
from ipm.site.heads import Head, head_of_spools, read_head


class Run(NamedTuple):
    head: Head
    paths: list[Path]  # one profile, or folders of spools or parts
    ended: float | None = None

    def read(self) -> Profile:
        if self.paths[0].is_file():
            return read_with_progress(self.paths[0])
        with recovered(self.paths, self.head.cookie, self.ended) as found:
            return found.profile


def own_runs(site: Site | None, days: int | None = None, job_id: str | None = None) -> list[Run]:
    """Oldest first. With a `job_id`, profiles whose names lack it are not opened."""
    runs: dict[tuple[str, str], list[Run]] = {}
    for run in (*_filed(site, days, job_id), *(_dead(site) if site else ())):
        runs.setdefault((run.head.job_id, run.head.cookie), []).append(run)
    return sorted(map(_fullest, runs.values()), key=lambda run: run.head.start)


def runs_of_job(site: Site | None, wanted: str) -> list[Run]:
    if not (words := slurm.JOB_ID.fullmatch(wanted)):
        raise InputError(f"{wanted!r} is no job id such as 123, 123_4 or 123.0; `ipm jobs` lists yours")
    # A profile's name holds the job's own id, which is not that of its array.
    by_name = [run for run in own_runs(site, job_id=words[1]) if run.head.is_of(wanted)]
    if by_name and not by_name[0].head.array_task:
        return by_name
    return [run for run in own_runs(site) if run.head.is_of(wanted)]


def _fullest(runs: list[Run]) -> Run:
    """Of what one run left. `ipm run` recovers the ranks of its own node, and the epilogs gather those of all."""

    def fullness(run: Run) -> tuple[bool, bool]:
        return run.head.state == "finished", run.paths[0].is_dir() or ".recovered." in run.paths[0].name

    return max(runs, key=fullness)


def _filed(site: Site | None, days: int | None, job_id: str | None) -> Iterator[Run]:
    settings = read_settings(os.environ)
    tops = {Path.cwd(), Path(settings.variables.get("IPM_LOGDIR") or Path.cwd()), *([site.profiles] if site else [])}
    for top in tops:
        ages = {folder: (date.today() - day).days for day, folder in day_folders(top)}
        for folder in (top, *(it for it, age in ages.items() if -1 <= age <= (age if days is None else days))):
            with contextlib.suppress(OSError):
                for path in folder.iterdir():
                    yield from _run_at(path, job_id)


def _run_at(path: Path, job_id: str | None) -> Iterator[Run]:
    is_profile = path.name.endswith((".ipm.xml", ".ipm.xml.gz")) and (not job_id or f".{job_id}." in path.name)
    with contextlib.suppress(OSError):
        if (is_profile or spool.is_parts_folder(path)) and path.lstat().st_uid == os.geteuid():
            heads = [read_head(path)] if path.is_file() else [head_of_spools([path], it) for it in spool.cookies(path)]
            yield from (Run(head, [path]) for head in heads if head)


def _dead(site: Site) -> Iterator[Run]:
    for run in dead_runs([it for it in gathered(site) if it.owner == os.geteuid()]):
        if run.head:
            yield Run(run.head, run.folders, run.ended)
