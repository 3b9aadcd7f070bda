"""Measuring a machine: two small programs, started by the user's own launcher so that they run where jobs do."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ipm.base.errors import InputError
from ipm.model.machine import Machine

FOLDER = Path(__file__).parent


def default_launcher() -> list[str]:
    """Two ranks, on the MPI that the examples are built for."""
    return ["mpiexec.mpich" if shutil.which("mpiexec.mpich") else "mpiexec", "-n", "2"]


def compiler_for(launcher: str) -> str:
    """/opt/mpi/bin/mpiexec goes with /opt/mpi/bin/mpicc, and mpirun.openmpi with mpicc.openmpi."""
    path = Path(shutil.which(launcher) or launcher)
    beside = (path.with_name(f"mpicc{suffix}") for suffix in (path.suffix, ""))
    return str(next((compiler for compiler in beside if compiler.is_file()), "mpicc"))


def calibrate(launcher: Sequence[str], compiler: str, folder: Path) -> tuple[Machine, float]:
    """Also returns the share of its time that a rank had a core.

    The probe is built under `folder`, which the launcher's nodes must be able to read.
    """
    for program, hint in (
        (launcher[0], "give a launcher after --"),
        (compiler, "name the MPI's compiler with --mpicc"),
    ):
        if not shutil.which(program):
            raise InputError(f"cannot find {program}: {hint}")
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".ipm-calibrate-", dir=folder.absolute())
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}") from error
    with scratch:
        probe = str(Path(scratch.name, "probe"))
        _run([compiler, "-std=gnu11", "-O3", str(FOLDER / "probe.c"), "-o", probe])
        found = _results([*launcher, probe])
    if "latency_s" not in found:
        raise InputError(_why_no_pair(found, launcher[0], compiler))
    host = found.pop("host")[0]
    found |= _results([*launcher, sys.executable, str(FOLDER / "dgemm.py")])
    cpu_share = _mean(found.pop("cpu_share"))
    return Machine(host, **{name: _mean(values) for name, values in found.items()}), cpu_share


def _mean(values: list[str]) -> float:
    return float(f"{statistics.fmean(map(float, values)):.4g}")


def _why_no_pair(found: dict[str, list[str]], launcher: str, compiler: str) -> str:
    if not found:
        return f"{launcher} did not run the probe; give the launcher and its options alone, with no program"
    if len(found["host"]) > 1:
        return f"every rank ran alone, so {compiler} and {launcher} belong to different MPIs; use --mpicc"
    return "latency and bandwidth need at least two ranks on the first node, as in: mpiexec -n 2"


def _results(command: list[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name, value in re.findall(r"ipm-calibrate (\w+) (\S+)", _run(command)):
        found[name].append(value)
    return dict(found)


def _run(command: list[str]) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise InputError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode:
        said = " ".join((done.stderr or done.stdout).split())
        raise InputError(f"{command[0]} ended with status {done.returncode}" + (f": {said}" if said else ""))
    return done.stdout
