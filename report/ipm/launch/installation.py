"""The compiled parts: where they are, and running the programs among them."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from ipm.base.errors import InputError


def installed(name: str) -> Path:
    """Finds `lib/libipm.so`, say, under the prefix of the running command, of its Python, or of the checkout."""
    prefixes = [Path(sys.argv[0]).resolve().parent.parent, Path(sys.prefix), Path(__file__).parents[3] / "build"]
    for prefix in prefixes:
        if (prefix / name).is_file():
            return prefix / name
    raise InputError(f"{prefixes[0] / name} is missing: build it with `make`, or install IPM again")


def run_recover(
    arguments: list[str], output: IO[bytes] | int = subprocess.PIPE, environment: Mapping[str, str] | None = None
) -> tuple[bytes, list[str]]:
    return run_program(installed("bin/ipm-recover"), arguments, output, environment)


def run_program(
    program: Path,
    arguments: list[str],
    output: IO[bytes] | int = subprocess.PIPE,
    environment: Mapping[str, str] | None = None,
) -> tuple[bytes, list[str]]:
    """Returns what it printed, unless that went to `output`, and its notes."""
    done = subprocess.run(
        [program, *arguments], stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, env=environment
    )
    notes = [line.removeprefix(f"{program.name}: ") for line in os.fsdecode(done.stderr).splitlines()]
    if done.returncode:
        del notes[1:-1]  # There may be one for each rank; the first shows the cause and the last sums up.
        raise InputError("; ".join(notes) or f"{program}: {_ending(done.returncode)}")
    return done.stdout or b"", notes


def _ending(status: int) -> str | None:
    return signal.strsignal(-status) if status < 0 else f"it ended with status {status}"
