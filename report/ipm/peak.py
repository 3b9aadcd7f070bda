"""The options that say what a rank could do at best."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from ipm.errors import InputError
from ipm.machine import Machine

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


def peak_of(peak_gflops: float | None, machine: Machine | None) -> float | None:
    if peak_gflops is None:
        return machine.dgemm_gflops if machine else None
    if not 0 < peak_gflops < math.inf:
        raise InputError(f"the peak must be a positive number of Gflop/s a rank, not {peak_gflops:g}")
    return peak_gflops
