"""Hydra, of MPICH and Intel MPI, passes on its whole environment unless an option, a file or HYDRA_ENV says otherwise.

ParaStation's and Cray's mpiexec take the same options.
"""

import re
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from ipm.launch.launchers.command import MPIEXEC, Command, Option, launcher_named, options_of, parse, words_of
from ipm.launch.launchers.option_files import copy_in_memory, line_words, mended_text, read_text
from ipm.launch.launchers.variables import Preload


def mend(command: Command, environment: Mapping[str, str], preload: Preload) -> dict[str, str]:
    _mend_options(command, preload)
    _override_intels_files(command, environment, preload)
    options = options_of(command, MPIEXEC)
    named = next((option for option in options if option.name == "configfile" and option.values), None)
    given = (read_text(named.values[0]) if named else _default_file(command, environment)) or ""
    text, settings = mended_text(given, partial(_mend_line, preload=preload)), {}
    if environment.get("HYDRA_ENV", "all") != "all":
        if (passing := _passing(options, preload)) is None or (named and not given):
            settings["HYDRA_ENV"] = "all"
        else:
            text = " ".join([*passing, re.sub(r"\A(\s*#.*)*\s*", "", text)])
    if text != given and named:
        named.set_value(copy_in_memory(text))
    elif text != given:
        settings["HYDRA_CONFIG_FILE"] = copy_in_memory(text)
    return settings


def _mend_line(line: Command, preload: Preload) -> None:
    preload.mend_assignments(line)
    _mend_options(line, preload)


def _mend_options(command: Command, preload: Preload) -> None:
    for option in options_of(command, MPIEXEC):
        if option.name in ("genvnone", "envnone"):
            option.words = [option.words[0].lower().replace("none", "list"), preload.listed("")]
        elif option.name in ("genvlist", "envlist") and option.values:
            option.set_value(preload.listed(option.values[0].strip("\"'")))
        elif option.name in ("genvexcl", "envexcl") and option.values:
            others = [name for name in option.values[0].strip("\"'").split(",") if name not in preload.variables]
            option.set_value(",".join(others))
            option.words = option.words if others else []


def _passing(options: list[Option], preload: Preload) -> list[str] | None:
    """Options for the head of a file, or None if a file cannot hold the values.

    HYDRA_ENV takes no list, and a -genvlist of ours would clash with one in a script.
    """
    assigned = {option.values[0].partition("=")[0] for option in options if option.name == "genv" and option.values}
    pairs = [f"{name}={value}" for name, value in preload.variables.items() if value and name not in assigned]
    return None if re.search(r"[\s#]", "".join(pairs)) else [word for pair in pairs for word in ("-genv", pair)]


def _launchers(command: Command) -> list[tuple[int, Path]]:
    """The position and the real path of each mpiexec in the command."""
    named = [(at, piece) for at, piece in enumerate(command) if isinstance(piece, str)]
    found = [(at, shutil.which(word)) for at, word in named if launcher_named(word) == MPIEXEC]
    return [(at, Path(path).resolve()) for at, path in found if path]


def _default_file(command: Command, environment: Mapping[str, str]) -> str | None:
    """MPICH reads the first of these that exists."""
    files = [environment.get("HYDRA_CONFIG_FILE", ""), f"{environment.get('HOME', '')}/.mpiexec.hydra.conf"]
    files += [f"{path.parent.parent}/etc/mpiexec.hydra.conf" for _, path in _launchers([*command, "mpiexec"])]
    return next((text for text in map(read_text, files) if text is not None), None)


def _override_intels_files(command: Command, environment: Mapping[str, str], preload: Preload) -> None:
    """No variable can name another file in place of Intel MPI's own, but the command's options come after theirs."""
    root = environment.get("I_MPI_ROOT", "")
    files = [f"{root}/intel64/etc/mpiexec.conf", f"{environment.get('HOME', '')}/.mpiexec.conf", "mpiexec.conf"]
    words = [
        word for text in filter(None, map(read_text, files)) for line in text.splitlines() for word in line_words(line)
    ]
    given, mended = parse(words, MPIEXEC), parse(words, MPIEXEC)
    _mend_line(mended, preload)
    changed = [now for was, now in zip(given, mended, strict=True) if words_of([was]) != words_of([now])]
    for at, path in reversed(_launchers(command)):
        if path.with_name("hydra_bstrap_proxy").exists():
            command[at + 1 : at + 1] = changed
