"""`ipm site`"""

import sys
from pathlib import Path

import click

from ipm.base.text import printable
from ipm.commands._options import PATH
from ipm.site.config import load_site


@click.group()
def command() -> None:
    """Profile every job of a Slurm cluster.

    Both commands read the site file, PREFIX/etc/ipm-site.conf or the one that IPM_SITE names. Run them as root.
    """


@command.command()
@click.argument("folder", type=PATH)
def setup(folder: Path) -> None:
    """Make the centre's folders, and write Slurm's task prolog and epilog to FOLDER.

    Run it again after changing the site file, or moving the installation.
    """
    from ipm.site.setup import set_up

    for line in set_up(load_site(), folder):
        _say(line)


@command.command()
def nightly() -> None:
    """Recover dead jobs, fill the store, write the page, and remove old profiles."""
    from ipm.site.nightly import Night

    night = Night(load_site(), _say, lambda line: click.echo(f"ipm: {printable(line)}", err=True))
    night.run()
    sys.exit(2 if night.failed else 0)


def _say(text: str) -> None:
    click.echo("\n".join(map(printable, text.split("\n"))))
