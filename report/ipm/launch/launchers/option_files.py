"""The files from which mpiexec takes options. The user's file stays as it is, and the launcher gets a mended copy."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import IO

from ipm.base.scratch import path_of, scratch_file
from ipm.launch.launchers.command import MPIEXEC, Command, parse, words_of

_copies: list[IO[bytes]] = []
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")


def read_text(path: str | Path) -> str | None:
    """None for what cannot be read, and for a pipe, which the launcher would then find empty."""
    try:
        return os.fsdecode(Path(path).read_bytes()) if Path(path).is_file() else None
    except OSError:
        return None


def line_words(line: str) -> list[str]:
    """They keep their quotes, which only some launchers understand."""
    return _WORD.findall(line.partition("#")[0])


def mended_text(text: str, mend: Callable[[Command], None]) -> str:
    lines = text.split("\n")
    for at, line in enumerate(lines):
        mend(command := parse(words := line_words(line), MPIEXEC))
        if words_of(command) != words:
            lines[at] = " ".join(words_of(command))
    return "\n".join(lines)


def copy_in_memory(text: str) -> str:
    """The path of a file that lasts as long as this process."""
    _copies.append(copy := scratch_file())
    copy.write(os.fsencode(text))
    copy.flush()
    return path_of(copy)
