"""The stacks of a running job's ranks, by way of ipm-stacks."""

import re
from collections.abc import Mapping
from pathlib import Path

from ipm.base.errors import InputError
from ipm.launch.installation import installed, run_program

Stacks = Mapping[int, bytes]  # a <stack> for each rank
_END_OF_TASK = re.compile(rb'<internal rank="(\d+)"')


def take_stacks(folder: Path, cookie: str) -> Stacks:
    try:
        program = installed("bin/ipm-stacks")
    except InputError:
        raise InputError("IPM was built without libunwind; install libunwind-dev, and then IPM again") from None
    lines = run_program(program, [str(folder.absolute()), cookie])[0].splitlines(keepends=True)
    return {int(rank): stack for rank, _, stack in (line.partition(b" ") for line in lines)}


def with_stacks(profile: bytes, stacks: Stacks) -> bytes:
    """`profile` is as ipm-recover wrote it."""
    return _END_OF_TASK.sub(lambda end: stacks.get(int(end[1]), b"") + end[0], profile)
