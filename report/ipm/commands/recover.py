"""`ipm recover`"""

import os
from pathlib import Path

import click

from ipm.analyses.hangs.explain import explain_hang
from ipm.base.errors import InputError
from ipm.base.text import counted, printable
from ipm.launch import recovery, spool
from ipm.readers import read_profile


@click.command("recover")
@click.argument("folders", metavar="SPOOL...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", "named", metavar="PROFILE", default=".", help="The file, or its folder. Default: this folder."
)
@click.option("--job", "cookie", metavar="COOKIE", help="The job to recover, if not the newest.")
def command(folders: tuple[Path, ...], named: str, cookie: str | None) -> None:
    """Make a profile from the spools that a dead job left.

    SPOOL is the job's IPM_SPOOL folder; name several if the ranks' spools lie apart. The spools are left as they are.
    """
    output = Path(named)
    if output.suffix == ".spool":
        raise InputError(f"cannot write {output}: that is the name of a spool; choose another")
    with recovery.draft() as path:
        for note in spool.recover(list(folders), path, cookie):
            click.echo(f"ipm: {printable(note)}", err=True)
        profile = read_profile(path)
        if named.endswith("/") or os.path.isdir(named):  # noqa: PTH112 (Path's raises where it may not look)
            output /= spool.profile_name(list(folders), profile.job.cookie)
        recovery.keep(profile, output)
    job, still = profile.job, ", which is still running," if recovery.is_running(profile) else ""
    found = f"{len(profile.tasks):,} of {counted(job.ranks, 'rank')}"
    click.echo(printable(f"Recovered {found} of {job.name}{still} into {output}"), err=True)
    if hang := explain_hang(profile):
        click.echo(printable(hang.verdict), err=True)
