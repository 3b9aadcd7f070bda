"""`ipm doctor`."""

import os
import sys
import tempfile
from datetime import date
from itertools import chain
from pathlib import Path

import click

from ipm.base.errors import InputError
from ipm.base.text import printable
from ipm.calibration import compiler_for, default_launcher
from ipm.commands._options import launcher_argument, mpicc_option
from ipm.doctor.files import check_files
from ipm.doctor.jobs import check_jobs
from ipm.launch.installation import installed
from ipm.launch.settings import read_settings
from ipm.site.config import site_if_any
from ipm.site.folders import day_folder


@click.command(context_settings={"allow_interspersed_args": False})
@mpicc_option
@launcher_argument
def command(mpicc: str | None, launcher: tuple[str, ...]) -> None:
    """Check this installation, and say how to mend it.

    It checks the folders that IPM_LOGDIR and IPM_SPOOL or the site file name, and runs three short jobs. The default
    launcher starts two ranks here. On a cluster, run it inside an allocation, in a folder that all nodes share:

    \b
        ipm doctor -- srun -N 2 -n 2
    """
    library, words = installed("lib/libipm.so"), list(launcher) or default_launcher()
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".ipm-doctor-", dir=Path.cwd(), ignore_cleanup_errors=True)
    except OSError as error:
        raise InputError(f"cannot write in this folder, where the jobs would run: {error.strerror}") from None
    is_well = True
    with scratch:
        jobs = check_jobs(library, words, mpicc or compiler_for(words[0]), Path(scratch.name))
        for check in chain(check_files(library, read_settings(_with_sites_folders())), jobs):
            click.echo(f"{'FAILED' if check.cure else 'ok':<8}{check.subject:<12}{printable(check.seen)}")
            if check.cure:
                click.echo(f"{'':<20}{printable(check.cure)}")
                is_well = False
    sys.exit(0 if is_well else 2)


def _with_sites_folders() -> dict[str, str]:
    """Those that a centre's jobs write to, whether or not a task prolog has run for this shell."""
    if not (site := site_if_any()) or os.environ.get("IPM_LOGDIR", str(site.profiles)) != str(site.profiles):
        return dict(os.environ)
    return {"IPM_SPOOL": str(site.spool_folder), **os.environ, "IPM_LOGDIR": str(day_folder(site, date.today()))}
