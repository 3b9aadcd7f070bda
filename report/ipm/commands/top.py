"""`ipm top`"""

import contextlib
import sys
import time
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
from ipm.views.text.top import top_view

REFRESH_S = 1.0


@click.command("top")
@click.argument("folder", metavar="[SPOOL]", required=False, type=click.Path(path_type=Path))
@click.option("--once", is_flag=True, help="Print one snapshot and stop, as it does without a terminal.")
@click.option("--stacks", is_flag=True, help="Print one snapshot, with the ranks' stacks merged into a tree.")
@click.option("--job", "cookie", metavar="COOKIE", help="The job to show, if not the newest.")
def command(folder: Path | None, once: bool, stacks: bool, cookie: str | None) -> None:
    """Show a running job, and who waits for whom.

    SPOOL is the job's IPM_SPOOL folder; by default, the one that `ipm run` uses.
    """
    folder = folder or spool.chosen_folder()
    console = Console()
    profile, notes = _snapshot(folder, cookie)
    for note in notes:
        click.echo(f"ipm: {printable(note)}", err=True)
    if stacks:
        if not profile.is_running:
            raise InputError(f"job {profile.job.cookie} is not running, so its ranks have no stacks")
        profile, _ = _snapshot(folder, profile.job.cookie, take_stacks(folder, profile.job.cookie))
    if once or stacks or not sys.stdout.isatty():
        click.echo(top_view(profile))
        return
    with Live(console=console, auto_refresh=False) as live, contextlib.suppress(KeyboardInterrupt):
        while True:
            live.update(Text(top_view(profile, console.height)), refresh=True)
            if not profile.is_running:
                break
            time.sleep(REFRESH_S)
            try:
                profile, _ = _snapshot(folder, profile.job.cookie)
            except InputError:
                if spool.files(folder, profile.job.cookie):
                    raise
                console.print("The job has ended, and its spools are gone.")
                break


def _snapshot(folder: Path, cookie: str | None, stacks: Stacks | None = None) -> tuple[Profile, list[str]]:
    with recovered([folder], cookie, stacks=stacks) as found:
        return found
