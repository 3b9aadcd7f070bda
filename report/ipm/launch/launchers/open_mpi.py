"""Open MPI passes on only what it is told to: by -x, or by a parameter from its options, variables or files."""

import fnmatch
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from ipm.launch.launchers.command import MPIEXEC, Command, Option, options_of
from ipm.launch.launchers.option_files import copy_in_memory, mended_text, read_text
from ipm.launch.launchers.variables import Preload

LIST, DELIMITER = "mca_base_env_list", "mca_base_env_list_delimiter"
# Version 4 refuses to mix LIST with -x. This list counts as -x, but covers all of an MPMD job.
X_LIST = "mca_base_env_list_internal"
INCLUDED, EXCLUDED = "pmdl_ompi_include_envars", "pmdl_ompi_exclude_envars"  # version 5's
_PARAMETER_LINE = re.compile(r"""^[ \t]*(\w+)[ \t]*=[ \t]*(.*\S)|(?<!\S)--?mca[ \t]+(\w+)[ \t]+("[^"]*"|\S+)""", re.M)
_X_OPTION = re.compile(r"""(?<!\S)--?x[ \t]+(\w+)(?:[ \t]*(=)[ \t]*(?:"([^"]*)"|(\S*)))?""")


def mend(command: Command, environment: Mapping[str, str], preload: Preload) -> dict[str, str]:
    _mend_options(command, preload)
    parameters = Parameters(command, environment)
    settings = parameters.set(INCLUDED, preload.listed(parameters.get(INCLUDED) or "OMPI_*,OPAL_*"))
    if excluded := parameters.get(EXCLUDED):
        others = [pattern for pattern in excluded.split(",") if not fnmatch.filter(preload.variables, pattern)]
        settings |= parameters.set(EXCLUDED, ",".join(others) or "none")  # An empty list makes it crash.
    if in_use := parameters.get(LIST):
        name, separator, items = LIST, parameters.get(DELIMITER) or ";", in_use
    else:
        name, separator, items = X_LIST, ";", ";".join(parameters.exported)
    # Version 5 lets the environment's preload replace the list's.
    for item in items.split(separator):
        if item.startswith("LD_PRELOAD="):
            settings["LD_PRELOAD"] = preload.assignment(item).partition("=")[2]
    return settings | parameters.set(name, preload.listed(items, separator))


def _mend_options(command: Command, preload: Preload) -> None:
    for option in options_of(command, MPIEXEC):
        if option.name == "unset-env" and option.values and option.values[0] in preload.variables:
            option.words = []
        elif option.name == "app" and option.values:
            given = read_text(option.values[0]) or ""
            if (text := mended_text(given, preload.mend_assignments)) != given:
                option.set_value(copy_in_memory(text))


class Parameters:
    """An option comes before a variable, and that before the files."""

    def __init__(self, command: Command, environment: Mapping[str, str]) -> None:
        self.environment = environment
        options = [option for option in options_of(command, MPIEXEC) if option.values]
        self.options = {it.values[0]: it for it in options if it.name.endswith("mca") and len(it.values) == 2}
        self.in_files: dict[str, str] = {}
        self.exported: list[str] = []  # by the files' -x
        for text in filter(None, map(read_text, reversed(self._files(options, str(command[0]))))):
            text = re.sub(r"(?m)^\s*#.*", "", text)
            for name, value, mca_name, mca_value in _PARAMETER_LINE.findall(text):
                self.in_files[name or mca_name] = value or mca_value.strip('"')
            self.exported += map("".join, _X_OPTION.findall(text))

    def _files(self, options: list[Option], first_word: str) -> list[str]:
        """Those that decide come first."""
        home = self.environment.get("HOME", "")
        launchers = [Path(found).resolve() for found in map(shutil.which, (first_word, "mpirun")) if found]
        folders = [*(launcher.parent.parent / "etc" for launcher in launchers), Path("/etc/openmpi")]
        usual = [f"{home}/.openmpi/mca-params.conf", *(f"{folder}/openmpi-mca-params.conf" for folder in folders)]
        lists = [option.values[0] for option in options if option.name in ("tune", "am")]
        lists += [self.get("mca_base_envar_file_prefix"), self.get("mca_base_param_file_prefix")]
        named = [file for files in lists for file in files.split(",")]
        instead = self.get("mca_base_param_files") or self.get("mca_param_files")
        usual = re.split("[,:]", instead) if instead else usual
        return list(dict.fromkeys([*named, *usual, f"{home}/.pmix/mca-params.conf"]))

    def get(self, name: str) -> str:
        if name in self.options:
            return self.options[name].values[1]
        return self.environment.get(_variable(name)) or self.in_files.get(name, "")

    def set(self, name: str, value: str) -> dict[str, str]:
        """Changes its option, or else returns the variable to set."""
        if name not in self.options:
            return {_variable(name): value}
        self.options[name].set_value(value)
        return {}


def _variable(parameter: str) -> str:
    return f"{'PMIX' if parameter in (INCLUDED, EXCLUDED) else 'OMPI'}_MCA_{parameter}"
