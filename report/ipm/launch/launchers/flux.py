"""`flux run` passes on its whole environment, less what its rules remove. A later rule brings a variable back."""

from collections.abc import Mapping

from ipm.launch.launchers.command import FLUX, Command, options_of
from ipm.launch.launchers.variables import Preload


def mend(command: Command, environment: Mapping[str, str], preload: Preload) -> dict[str, str]:
    rules = [option for option in options_of(command, FLUX) if option.name.startswith("env")]
    if rules:
        rules[-1].words += [f"--env={name}" for name in preload.variables]
    return {}
