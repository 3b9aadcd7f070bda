"""Tells a launcher's options from the program's arguments, which may have the same names and must stay as they are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MPIEXEC, SRUN, FLUX = "mpiexec", "srun", "flux"
_MPIEXEC_NAME = re.compile(r"(mpiexec|mpirun|orterun|prterun|oshrun)([._-].*)?")
# The options that take no value. The word after any other is taken for its value, unless it is an option too.
_FLAGS = {
    MPIEXEC: re.compile(
        r"[lqv]|g?env(all|none)|verbose|quiet|profile|prot|gdb|aps|pmi-port|prepend-(rank|timestamp)|silent-abort"
        r"|(no|print-|enable-|disable-|display-|by).*|.*-output|oversubscribe|allow-run-as-root|use-hwthread-cpus"
        r"|report-bindings|pernode|hybrid-hosts|skip-launch-node|merge-stderr-to-stdout"
    ),
    SRUN: re.compile(
        r"[EHIKkOQXZlsuv]|label|unbuffered|verbose|quiet|pty|exact|excl.*|over.*|no-.*|kill.*|multi.*|contiguous"
        r"|preserve-env|immediate|bcast|compress|propagate|disable-status|quit-on-interrupt|spread-job|use-min-nodes"
    ),
    FLUX: re.compile(r"[lquvx]|label-io|unbuffered|verbose|quiet|exclusive|debug|wait|watch|progress"),
}
_NAMES_A_VARIABLE = ("genv", "env", "E")
_NAMES_A_PARAMETER = re.compile(r"(g|o|pmix|gpmix|prte)?mca")


@dataclass(eq=False)
class Option:
    launcher: str
    name: str  # without dashes
    values: list[str]
    words: list[str]  # as the launcher will get it

    def set_value(self, value: str) -> None:
        """Changes the last value, and keeps the option's spelling."""
        self.words[-1] = self.words[-1].removesuffix(self.values[-1]) + value
        self.values[-1] = value


Command = list[str | Option]


def parse(words: Sequence[str], launcher: str | None = None) -> Command:
    """Given a `launcher`, the words begin with its options."""
    command: Command = []
    among_options, at = launcher is not None, 0
    while at < len(words):
        word = words[at]
        if launcher and among_options and word.startswith("-") and word != "--":
            command.append(option := _option(launcher, word, words[at + 1 : at + 3]))
            at += len(option.words)
            continue
        command.append(word)
        at += 1
        named = launcher_named(word) or (FLUX if word in ("run", "submit") and _follows_flux(words[:at]) else None)
        launcher, among_options = named or launcher, bool(named) or word == ":"
    return command


def launcher_named(word: str) -> str | None:
    name = Path(word).name
    return MPIEXEC if _MPIEXEC_NAME.fullmatch(name) else SRUN if name == "srun" else None


def _follows_flux(words: Sequence[str]) -> bool:
    return any(Path(word).name == "flux" for word in words[-3:])


def _option(launcher: str, word: str, following: Sequence[str]) -> Option:
    name, equals, joined = word.lstrip("-").partition("=")
    if launcher != MPIEXEC and not word.startswith("--") and len(word) > 2:  # as in -n4
        return Option(launcher, word[1], [word[2:]], [word])
    name = name.lower() if len(name) > 1 else name  # MPICH ignores case.
    values = [joined] if equals else []
    if not (equals or _FLAGS[launcher].fullmatch(name)):
        values = [value for value in following[:1] if not value.startswith("-")]
    taken = 0 if equals else len(values)
    if launcher == MPIEXEC and values and _takes_two(name, values[0]):
        values += following[taken : taken + 1]
        taken += 1
    return Option(launcher, name, values, [word, *following[:taken]])


def _takes_two(name: str, first: str) -> bool:
    return bool(_NAMES_A_PARAMETER.fullmatch(name)) or (name in _NAMES_A_VARIABLE and "=" not in first)


def options_of(command: Command, launcher: str) -> list[Option]:
    return [piece for piece in command if isinstance(piece, Option) and piece.launcher == launcher]


def words_of(command: Command) -> list[str]:
    return [word for piece in command for word in (piece.words if isinstance(piece, Option) else [piece])]
