"""ParaStation's mpiexec passes on LD_PRELOAD, but of the settings only those that PSI_EXPORTS names."""

from collections.abc import Mapping

from ipm.launch.launchers.command import Command
from ipm.launch.launchers.variables import Preload


def mend(command: Command, environment: Mapping[str, str], preload: Preload) -> dict[str, str]:
    return {"PSI_EXPORTS": preload.listed(environment.get("PSI_EXPORTS", ""))}
