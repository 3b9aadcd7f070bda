"""`ipm recover`"""

import contextlib
import os
from pathlib import Path

import click

from ipm.analyses.hangs.explain import explain_hang
from ipm.base.errors import InputError
from ipm.base.text import counted, printable
from ipm.launch import spool
from ipm.launch.recovery import recovered
from ipm.model.profile import Profile
from ipm.readers import read_profile


@click.command("recover")
@click.argument("folders", metavar="SPOOL...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", "named", metavar="PROFILE", default=".", help="The file, or its folder. Default: this folder."
)
@click.option("--job", "cookie", metavar="COOKIE", help="The job to recover, if not the newest.")
def command(folders: tuple[Path, ...], named: str, cookie: str | None) -> None:
    """Make a profile from a dead job's spools, or join a job's parts.

    SPOOL is the job's IPM_SPOOL folder, or the folder with its parts; name several if the ranks' files lie apart.
    They are left as they are.
    """
    output = Path(named)
    if output.suffix == ".spool":
        raise InputError(f"cannot write {output}: that is the name of a spool; choose another")
    with recovered(folders, cookie) as found:
        profile = found.profile
        for note in found.notes:
            click.echo(f"ipm: {printable(note)}", err=True)
        if named.endswith("/") or os.path.isdir(named):  # noqa: PTH112 (Path's raises where it may not look)
            output /= spool.profile_name(folders, profile.job.cookie)
            _spare_fuller_profile(output, profile)
        found.keep(output)
    click.echo(printable(f"{_deed(profile)} into {output}"), err=True)
    if hang := explain_hang(profile):
        click.echo(printable(hang.verdict), err=True)


def _spare_fuller_profile(output: Path, profile: Profile) -> None:
    earlier = None
    with contextlib.suppress(InputError):  # There is none, or it is damaged.
        earlier = read_profile(output) if profile.job.partial else None
    if earlier and earlier.fullness > profile.fullness:
        raise InputError(f"{output} holds more of this job than these files do; name another file with -o")


def _deed(profile: Profile) -> str:
    job, held = profile.job, f"{len(profile.tasks):,} of {counted(profile.job.ranks, 'rank')}"
    if profile.cut_short:
        return f"Recovered {held} of {job.name}{', which is still running,' if profile.is_running else ''}"
    return f"Joined the parts of {held if job.absent else counted(job.ranks, 'rank')} of {job.name}"
