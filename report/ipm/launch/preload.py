"""Gets the preload and the settings to every rank, on every node."""

import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ipm.launch.launchers import flux, hydra, open_mpi, parastation, slurm
from ipm.launch.launchers.command import MPIEXEC, Command, launcher_named, parse, words_of
from ipm.launch.launchers.variables import Preload

LAUNCHERS = (hydra, open_mpi, slurm, flux, parastation)
_ASSIGNMENT = re.compile(r"\w+=\S*")


def preloaded(words: Sequence[str], environment: Mapping[str, str], library: Path) -> tuple[list[str], dict[str, str]]:
    """The command and the environment that run the same job with `library` loaded."""
    command = _parsed(words)
    # In `env NAME=VALUE mpiexec`, it is that value which the launcher sees.
    ahead = itertools.takewhile(lambda piece: isinstance(piece, str) and not launcher_named(piece), command)
    assigned = {words[at].partition("=")[0]: at for at, _ in enumerate(ahead) if _ASSIGNMENT.fullmatch(words[at])}
    seen = {**environment, **{name: words[at].partition("=")[2] for name, at in assigned.items()}}
    preload = Preload(library, {**seen, "LD_PRELOAD": environment.get("LD_PRELOAD", "")})
    preload.mend_assignments(command)
    settings: dict[str, str] = {}
    for launcher in LAUNCHERS:
        settings |= launcher.mend(command, seen, preload)
    for name in settings.keys() & assigned.keys():
        command[assigned[name]] = f"{name}={settings[name]}"
    loader = {name: value for name, value in preload.variables.items() if name.startswith("LD_")}
    return words_of(command), {**environment, **loader, **settings}


def _parsed(words: Sequence[str]) -> Command:
    """A command with Hydra's options, and no launcher that is known by name, is a site's script around mpiexec."""
    if any(map(launcher_named, words)) or not any(word.startswith(("-genv", "-env")) for word in words):
        return parse(words)
    return [words[0], *parse(words[1:], MPIEXEC)]


def assignments(words: Sequence[str]) -> dict[str, str]:
    """The IPM settings that the command makes itself, as in `-genv IPM_LOG terse` or `env IPM_LOG=terse`."""
    items = []
    for piece in _parsed(words):
        if isinstance(piece, str):
            items.append(piece)
        elif piece.name in slurm.SPELLINGS:
            items += "".join(piece.values).split(",")
        else:
            items.append("=".join(piece.values))
    pairs = (item.partition("=") for item in items if item.startswith("IPM_"))
    return {name: value for name, equals, value in pairs if equals}
