"""The options that say what a rank could do at best."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def peak_options(command: Command) -> Command:
    """Adds the parameters `peak_gflops` and `machine_file`."""
    command = click.option(
        "--machine",
        "machine_file",
        metavar="FILE",
        type=click.Path(path_type=Path),
        help="A file from `ipm calibrate`; its DGEMM rate is the peak, unless --peak-gflops is given.",
    )(command)
    return click.option("--peak-gflops", metavar="X", type=float, help="One rank's peak, for percent of peak.")(command)
