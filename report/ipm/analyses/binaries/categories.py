"""The category of a stack: by a table of modules and functions, and by what called them."""

import fnmatch
import os
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ipm.base.errors import InputError

CATEGORIES = {
    "program": "the program's own code",
    "python": "the Python interpreter",
    "math": "BLAS, LAPACK and the math library",
    "fft": "Fourier transforms",
    "solver": "solver libraries",
    "formatting": "turning numbers into text and back",
    "io_library": "I/O libraries",
    "memory": "allocating and copying memory",
    "thread_wait": "spinning in a threading runtime",
    "gpu": "the host's time in GPU libraries",
    "mpi": "MPI",
    "kernel": "system calls",
    "other": "language runtimes, and unknown code",
}
# Two that only a frame can have.
INSTALLED = "installed"  # in a system library that the table does not list
POOL = "pool"  # unnamed, and in a library that may keep threads of its own
THREAD_START = "start"  # the category of a stack that has not yet left the C library

LIBRARIES = ("math", "fft", "solver", "formatting", "io_library", "gpu", "mpi")
# Work that is done for one of these callers is that caller's.
_ON_BEHALF_OF = {
    "other": (*LIBRARIES, "memory", "thread_wait", THREAD_START),
    INSTALLED: LIBRARIES,
    "kernel": ("thread_wait", "gpu", "mpi"),
    "thread_wait": ("memory", "gpu", "mpi"),
    "memory": ("formatting", "gpu", "mpi"),
    "math": ("formatting",),
}


def category_under(caller: str, own: str) -> str:
    """Of a stack, given that of its callers and that of its innermost frame alone."""
    if own == POOL:
        return "thread_wait" if caller == THREAD_START else "math"
    return caller if caller in _ON_BEHALF_OF.get(own, ()) else "program" if own == INSTALLED else own


class _Rule(NamedTuple):
    category: str
    module: re.Pattern[str]
    function: re.Pattern[str]


class CategoryTable:
    """The files that IPM_CATEGORIES lists come before ours."""

    def __init__(self) -> None:
        added = [Path(it) for it in os.environ.get("IPM_CATEGORIES", "").split(":") if it]
        self._rules = [rule for path in (*added, Path(__file__).with_suffix(".txt")) for rule in _read(path)]
        self._of_module = cache(lambda module: [rule for rule in self._rules if rule.module.match(module)])

    def listed(self, module: str, function: str | None) -> str | None:
        """`module` is a file's name."""
        return next((rule.category for rule in self._of_module(module) if rule.function.match(function or "")), None)


def _read(path: Path) -> list[_Rule]:
    try:
        lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError as error:
        raise InputError(f"IPM_CATEGORIES: cannot read {path}: {error.strerror}") from None
    rules = []
    for number, line in enumerate(lines, 1):
        if not (words := line.partition("#")[0].split()):
            continue
        if len(words) not in (2, 3) or words[0] not in CATEGORIES:
            raise InputError(
                f"{path}:{number}: expected CATEGORY MODULES [FUNCTIONS]; the categories are {', '.join(CATEGORIES)}"
            )
        rules.append(_Rule(words[0], _pattern(words[1]), _pattern([*words, "*"][2])))
    return rules


def _pattern(listed: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, listed.split(","))))
