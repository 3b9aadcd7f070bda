"""Why a job left no profile."""

import os
import re
import shutil
import stat
import subprocess
from collections.abc import Sequence
from pathlib import Path

LAUNCHERS = re.compile(
    r"(mpiexec|mpirun|orterun|prterun|srun|aprun|jsrun|flux|env|timeout|nice|nohup|taskset|numactl)\b.*"
)
MPI_INIT = re.compile(
    r" ([A-Za-z]) P?(?:MPI_(?:Init|Init_thread|Session_init)|mpi_init(?:_thread)?(?:_f08)?_+)(?:@.*)?$", re.M
)
CLEARS_PRELOAD = re.compile(r"\benv (-i|-|--ignore-environment|(-u ?|--unset[ =])LD_PRELOAD)(?= )|\bunset LD_PRELOAD")
NOT_LOADED = "the library was not loaded, since a script cleared LD_PRELOAD or another node lacks the file"


def why_no_profile(words: Sequence[str], status: int) -> str:
    found = (
        shutil.which(word) or shutil.which(f"./{word}") for word in words if not LAUNCHERS.fullmatch(Path(word).name)
    )
    programs = [Path(path) for path in found if path]
    for program in programs:
        if reason := _out_of_reach(program):
            return f"{program.name} {reason}"
    if clearing := CLEARS_PRELOAD.search(" ".join(words)):
        return f"the library was not loaded, since `{clearing[0]}` clears LD_PRELOAD"
    causes = ["the job ended before MPI was initialised"] if status else []
    if not any(map(_links_mpi, programs)):
        causes.append(
            "the job never called MPI_Init" + (f" ({programs[0].name} is not linked to MPI)" if programs else "")
        )
    causes += [NOT_LOADED, "IPM has no backend for this MPI, or another tool hid its start; IPM has then said so above"]
    if os.environ.get("IPM_EXCLUDE"):
        causes.append("IPM_EXCLUDE lists the program")
    if status:
        causes.append("all ranks died on other nodes, where `ipm gather` finds their spools")
    return "one of these holds:" + "".join(f"\n  - {cause}" for cause in causes)


def _output(*command: str | Path) -> str:
    """Empty where the tool is missing or fails, as it does on scripts."""
    if not shutil.which(command[0]):
        return ""
    environment = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(command, capture_output=True, text=True, errors="replace", env=environment).stdout


def _out_of_reach(program: Path) -> str | None:
    headers = _output("readelf", "--program-headers", program)
    if "LOAD" in headers and "INTERP" not in headers:
        return "is statically linked, so the library cannot be loaded into it; link it dynamically"
    if set(MPI_INIT.findall(_output("nm", program))) & set("TtW"):
        return "has its MPI linked in statically, so its calls cannot be intercepted; link it to the shared MPI library"
    if program.stat().st_mode & (stat.S_ISUID | stat.S_ISGID):
        return "is set-user-ID or set-group-ID, so the loader ignores LD_PRELOAD; link it with -lipm"
    return None


def _links_mpi(program: Path) -> bool:
    return "libmpi" in _output("ldd", program)
