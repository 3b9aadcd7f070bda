"""`ipm gather`"""

from pathlib import Path

import click

from ipm.base.text import printable
from ipm.launch import spool


@click.command("gather")
@click.argument("folder", metavar="SPOOL", type=click.Path(path_type=Path))
@click.argument("destination", metavar="DEST", type=click.Path(path_type=Path))
@click.option("--job", "cookie", metavar="COOKIE", help="Move only this job's spools.")
def command(folder: Path, destination: Path, cookie: str | None) -> None:
    """Move this node's spools of dead jobs to a shared folder.

    SPOOL is the job's IPM_SPOOL folder. Launch it once on each node of the job, then run `ipm recover DEST`.
    `ipm-recover --gather SPOOL DEST` does the same without Python.
    """
    if not folder.exists():  # No failure, or the launcher would stop the other nodes.
        click.echo(printable(f"ipm: nothing to gather: this node has no folder {folder}"), err=True)
    for note in spool.gather(folder, destination, cookie):
        click.echo(f"ipm: {printable(note)}", err=True)
