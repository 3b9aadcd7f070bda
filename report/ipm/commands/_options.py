"""The arguments and options that several commands have."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., Any]
PATH = click.Path(path_type=Path)
profile_argument = click.argument("path", metavar="PROFILE", type=PATH)
mpicc_option = click.option(
    "--mpicc", metavar="COMPILER", help="The MPI's C compiler.  [default: the one beside the launcher]"
)
no_source_option = click.option("--no-source", is_flag=True, help="Leave the lines of source code out of the page.")
launcher_argument = click.argument("launcher", nargs=-1, type=click.UNPROCESSED, metavar="[-- LAUNCHER...]")


def format_option(*choices: str, help: str) -> Callable[[Command], Command]:
    """Adds the parameter `form`. The first choice is the default."""
    choice = click.Choice(choices, case_sensitive=False)
    return click.option("--format", "form", type=choice, default=choices[0], help=help)


def peak_options(command: Command) -> Command:
    """Adds the parameters `peak_gflops` and `machine_file`."""
    about = "A file from `ipm calibrate`; its DGEMM rate is the peak, unless --peak-gflops is given."
    command = click.option("--machine", "machine_file", metavar="FILE", type=PATH, help=about)(command)
    return click.option("--peak-gflops", metavar="X", type=float, help="One rank's peak, for percent of peak.")(command)
