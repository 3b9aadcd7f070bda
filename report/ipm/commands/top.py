"""`ipm top`"""

import contextlib
import sys
import time
from collections.abc import Callable
from pathlib import Path

import click
from rich.console import Console
from rich.live import Live
from rich.text import Text

from ipm.base.errors import InputError
from ipm.base.text import printable
from ipm.launch import spool
from ipm.launch.recovery import recovered
from ipm.launch.stacks import Stacks, take_stacks
from ipm.model.profile import Profile
from ipm.site.config import site_if_any
from ipm.site.live import copying
from ipm.site.slurm import JOB_ID
from ipm.views.text.top import top_view

REFRESH_S = 1.0
ALL_NODES_REFRESH_S = 5.0


@click.command("top")
@click.argument("folder", metavar="[SPOOL]", required=False, type=click.Path(path_type=Path))
@click.option("--once", is_flag=True, help="Print one snapshot and stop, as it does without a terminal.")
@click.option("--stacks", is_flag=True, help="Print one snapshot, with the ranks' stacks merged into a tree.")
@click.option("--job", metavar="ID", help="Slurm's id of a job, to see all its nodes; or the cookie of one in SPOOL.")
def command(folder: Path | None, once: bool, stacks: bool, job: str | None) -> None:
    """Show a running job, and who waits for whom.

    SPOOL is the job's IPM_SPOOL folder; by default, the one that `ipm run` uses. Without --job, it shows the newest.
    """
    job = job and job.strip()
    if job and not folder and JOB_ID.fullmatch(job):
        if stacks:
            raise InputError(f"stacks are taken on the ranks' own node: srun --jobid {job} --overlap ipm top --stacks")
        _show_all_nodes(job, once)
    else:
        _show_folder(folder or spool.chosen_folder(), job, once, stacks)


def _show_all_nodes(job: str, once: bool) -> None:
    with copying(site_if_any(), job) as copier:
        folder, cookie = copier.newest()

        def next_look() -> Profile | None:
            with contextlib.suppress(InputError):
                return _snapshot(copier.copy(), cookie)[0]
            return None

        _show(_snapshot(folder, cookie)[0], None if once else next_look, ALL_NODES_REFRESH_S)


def _show_folder(folder: Path, cookie: str | None, once: bool, stacks: bool) -> None:
    profile, notes = _snapshot(folder, cookie)
    cookie = profile.job.cookie
    for note in notes:
        click.echo(f"ipm: {printable(note)}", err=True)
    if stacks:
        if not profile.is_running:
            raise InputError(f"job {cookie} is not running, so its ranks have no stacks")
        profile, _ = _snapshot(folder, cookie, take_stacks(folder, cookie))

    def next_look() -> Profile | None:
        try:
            return _snapshot(folder, cookie)[0]
        except InputError:
            if spool.files(folder, cookie):
                raise
            return None

    _show(profile, None if once or stacks else next_look, REFRESH_S)


def _show(profile: Profile, next_look: Callable[[], Profile | None] | None, refresh_s: float) -> None:
    if not next_look or not sys.stdout.isatty():
        click.echo(top_view(profile))
        return
    console = Console()
    with Live(console=console, auto_refresh=False) as live, contextlib.suppress(KeyboardInterrupt):
        while True:
            live.update(Text(top_view(profile, console.height)), refresh=True)
            if not profile.is_running:
                break
            time.sleep(refresh_s)
            if not (later := next_look()):
                console.print("The job has ended, and its spools are gone.")
                break
            profile = later


def _snapshot(folder: Path, cookie: str | None, stacks: Stacks | None = None) -> tuple[Profile, list[str]]:
    with recovered([folder], cookie, stacks=stacks) as found:
        return found
