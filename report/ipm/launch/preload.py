"""Gets the preload and the settings to every rank, on every node.

Hydra and srun pass on their whole environment unless told otherwise; Open MPI passes on only what it is told to.
The environment carries the instructions wherever it can, so that they also reach a launcher inside a script.
"""

import contextlib
import itertools
import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

HYDRA_SETS = ("-genv", "-env")
HYDRA_RESTRICTS = ("-genvnone", "-envnone", "-genvlist", "-envlist")
SRUN_NAMES = ("-p", "--partition", "-J", "--job-name")  # Their values, such as "test", may look like programs.
OPEN_MPI_LIST = "mca_base_env_list"


def preloaded(words: Sequence[str], environment: Mapping[str, str], library: Path) -> tuple[list[str], dict[str, str]]:
    """The command and the environment that run the same job with `library` loaded."""
    changed = {name: value for name, value in environment.items() if name.startswith("IPM_")}
    entry = str(library)
    if " " in entry:  # LD_PRELOAD has no quoting, but LD_LIBRARY_PATH is not split at spaces.
        entry = library.name
        changed["LD_LIBRARY_PATH"] = _append(environment.get("LD_LIBRARY_PATH", ""), ":", str(library.parent))
    changed["LD_PRELOAD"] = _with_library(environment.get("LD_PRELOAD", ""), entry)

    result = {**environment, **changed, **_open_mpi_settings(words, environment, changed)}
    if "SLURM_EXPORT_ENV" in result:
        result["SLURM_EXPORT_ENV"] = _srun_export(result["SLURM_EXPORT_ENV"], changed, entry)
    return list(_for_srun(list(_rewritten(words, changed, entry)), changed, entry)), result


def assignments(words: Sequence[str]) -> dict[str, str]:
    """The IPM settings that the command makes itself, as in `-genv IPM_LOG terse` or `env IPM_LOG=terse`."""
    found = {}
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if name.startswith("IPM_") and (equals or _option(before) in HYDRA_SETS):
            found[name] = value if equals else after
    return found


def _append(items: str, separator: str, *more: str) -> str:
    return separator.join([items, *more] if items else more)


def _option(word: str) -> str:
    return word[1:] if word.startswith("--") else word


def _with_library(preload: str, entry: str) -> str:
    """Ours goes last, as sanitizers insist and most profilers allow, but ahead of Darshan, which would pass it by."""
    others = [item for item in re.split("[ :]", preload) if item and Path(item).name != Path(entry).name]
    ahead = list(itertools.takewhile(lambda item: not Path(item).name.startswith("libdarshan"), others))
    return ":".join([*ahead, entry, *others[len(ahead) :]])


def _rewritten(words: Sequence[str], changed: Mapping[str, str], entry: str) -> Iterator[str]:
    """Mends the options that would replace the preload or hold it back."""
    for second_last, last, word in zip(["", "", *words], ["", *words], words, strict=False):
        if word.startswith("LD_PRELOAD="):
            yield "LD_PRELOAD=" + _with_library(word.removeprefix("LD_PRELOAD="), entry)
        elif last == "LD_PRELOAD" and _option(second_last) in HYDRA_SETS:
            yield _with_library(word, entry)
        elif last == OPEN_MPI_LIST:
            yield _append(word, ";", *changed)
        elif _option(last) in HYDRA_RESTRICTS and last.endswith("list"):
            yield _append(word, ",", *changed)
        elif _option(word) in HYDRA_RESTRICTS and word.endswith("none"):
            yield from (word.replace("none", "list"), ",".join(changed))
        else:
            yield word


def _for_srun(words: Sequence[str], changed: Mapping[str, str], entry: str) -> Iterator[str]:
    """Extends `--export` among srun's own options only: the program may have one of the same name."""
    among_options = False
    for last, word in itertools.pairwise(["", *words]):
        if among_options and last == "--export":
            yield _srun_export(word, changed, entry)
        elif among_options and word.startswith("--export="):
            yield "--export=" + _srun_export(word.removeprefix("--export="), changed, entry)
        else:
            yield word
            is_program = last not in SRUN_NAMES and shutil.which(word) is not None
            among_options = Path(word).name == "srun" or (among_options and not is_program)


def _srun_export(export: str, changed: Mapping[str, str], entry: str) -> str:
    items = [] if export.upper() in ("NONE", "NIL", "") else list(_rewritten(export.split(","), changed, entry))
    named = {item.partition("=")[0] for item in items}
    if "ALL" not in map(str.upper, named):
        items += [name for name in changed if name not in named]
    return ",".join(items)


def _open_mpi_settings(
    words: Sequence[str], environment: Mapping[str, str], changed: Mapping[str, str]
) -> dict[str, str]:
    version_5 = "PMIX_MCA_pmdl_ompi_include_envars"
    settings = {version_5: _append(environment.get(version_5, "OMPI_*,OPAL_*"), ",", *changed)}
    # Version 4 refuses to mix its list with -x. The "internal" list counts as -x, but covers all of an MPMD job.
    if OPEN_MPI_LIST not in words:
        in_use = environment.get(f"OMPI_MCA_{OPEN_MPI_LIST}") or _configured_list(words[0])
        settings[f"OMPI_MCA_{OPEN_MPI_LIST}" + ("" if in_use else "_internal")] = _append(in_use, ";", *changed)
    return settings


def _configured_list(command: str) -> str:
    """The list that Open MPI's parameter files set, the user's before the site's."""
    launchers = [Path(found).resolve() for found in map(shutil.which, (command, "mpirun")) if found]
    folders = [*(launcher.parent.parent / "etc" for launcher in launchers), Path("/etc/openmpi")]
    users = Path(os.path.expanduser("~/.openmpi/mca-params.conf"))  # noqa: PTH111 (Path's raises without a home)
    for file in [users, *(folder / "openmpi-mca-params.conf" for folder in folders)]:
        with contextlib.suppress(OSError):
            if found := re.findall(rf"^\s*{OPEN_MPI_LIST}\s*=\s*(.*\S)", file.read_text(errors="replace"), re.M):
                return str(found[-1])
    return ""
