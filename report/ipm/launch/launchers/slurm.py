"""srun passes on its whole environment unless --export, or a variable that stands for it, says otherwise."""

from collections.abc import Mapping

from ipm.launch.launchers.command import SRUN, Command, options_of
from ipm.launch.launchers.variables import Preload

SPELLINGS = ("exp", "expo", "expor", "export")
VARIABLES = ("SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV")


def mend(command: Command, environment: Mapping[str, str], preload: Preload) -> dict[str, str]:
    for option in options_of(command, SRUN):
        if option.name in SPELLINGS and option.values:
            option.set_value(_export(option.values[0], preload))
    return {name: _export(environment[name], preload) for name in VARIABLES if name in environment}


def _export(export: str, preload: Preload) -> str:
    items = export.split(",")
    if "ALL" in map(str.upper, items):
        return ",".join(map(preload.assignment, items))
    return preload.listed("" if export.upper() in ("NONE", "NIL") else export)
