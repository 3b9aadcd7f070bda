"""The variables that every rank must get, and their place in the user's own assignments and lists."""

import itertools
import platform
import re
from collections.abc import Mapping
from pathlib import Path

from ipm.launch.launchers.command import Command, Option

_SETS_A_VARIABLE = ("genv", "env", "set-env", "x", "E")
_SHELL_COMMAND = re.compile(r"-[a-z]*c")


def preload_path(library: Path) -> Path:
    """The library by way of the loader's $PLATFORM, which keeps it from 32-bit and musl programs."""
    has_platforms = (library.parent / platform.machine() / library.name).exists()
    return library.parent / "$PLATFORM" / library.name if has_platforms else library


class Preload:
    def __init__(self, library: Path, environment: Mapping[str, str]) -> None:
        self.library = library
        # LD_PRELOAD has no quoting, but LD_LIBRARY_PATH is not split at spaces.
        self.is_by_name = " " in str(library)
        self.variables = {name: value for name, value in environment.items() if name.startswith("IPM_")}
        for name in ("LD_LIBRARY_PATH", "LD_PRELOAD") if self.is_by_name else ("LD_PRELOAD",):
            self.variables[name] = self.value(name, environment.get(name, ""))

    def value(self, name: str, given: str) -> str:
        """What a variable must be, where the user gives it a value."""
        if name == "LD_LIBRARY_PATH" and self.is_by_name:
            return ":".join(filter(None, (given, str(self.library.parent))))
        return self._with_library(given) if name == "LD_PRELOAD" else given

    def _with_library(self, preload: str) -> str:
        """Ours goes last, as sanitizers insist and most profilers allow, but ahead of Darshan, which would pass it."""
        others = [item for item in re.split("[ :\"']", preload) if item and Path(item).name != self.library.name]
        ahead = list(itertools.takewhile(lambda item: not Path(item).name.startswith("libdarshan"), others))
        return ":".join(
            [*ahead, self.library.name if self.is_by_name else str(preload_path(self.library)), *others[len(ahead) :]]
        )

    def assignment(self, item: str) -> str:
        """Mends NAME=VALUE, and leaves anything else as it is."""
        name, equals, given = item.partition("=")
        return f"{name}={self.value(name, given)}" if equals else item

    def listed(self, items: str, separator: str = ",") -> str:
        """Completes a list of names and assignments. No name stands twice, which Open MPI 5 would refuse."""
        mended = [self.assignment(item) for item in items.split(separator) if item]
        named = {item.partition("=")[0] for item in mended}
        return separator.join([*mended, *(name for name in self.variables if name not in named)])

    def mend_assignments(self, command: Command) -> None:
        """Those of a launcher's options, and those of `env` and its like. A shell's command is not one."""
        for at, piece in enumerate(command):
            if isinstance(piece, Option):
                self._mend_option(piece)
            elif not (at and _SHELL_COMMAND.fullmatch(str(command[at - 1]))):
                command[at] = self.assignment(piece)

    def _mend_option(self, option: Option) -> None:
        if option.name in _SETS_A_VARIABLE and option.values:
            *name, given = option.values
            option.set_value(self.value(name[0], given) if name else self.assignment(given))
