"""Builds a case's jobs and runs them through `ipm run`, on two CPUs."""

import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from corpus.case import Job
from ipm.readers import read_profile
from mpi_jobs import COMPILERS, HANG_S, IPM, kill_job, launcher, only_profile, run
from recordings.record import ON_TWO_CPUS, ONE_THREAD

DEBIANS_PYTHON = "/usr/bin/python3"  # the one that has Debian's mpi4py and h5py
HANG_LASTS_S = 5
TRIES = 3  # the quickest counts, since other guests of the host slow some runs by a quarter


class Failed(Exception):
    pass


class Run(NamedTuple):
    profile: bytes
    wall_s: float
    disturbance: float  # the share of two CPUs that other work and other guests took


class Runner:
    """Programs stay in `folder`, since reports need them. A job that several cases share is not run again."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self._folder, self._scratch = folder, scratch
        self._inputs: dict[str, Path] = {}
        self._runs: dict[Job, Run] = {}

    def run(self, job: Job) -> Run:
        if job not in self._runs:
            runs = [self._run_once(job) for _ in range(1 if job.dies or job.hangs else TRIES)]
            self._runs[job] = min(runs, key=lambda run: run.wall_s)
        return self._runs[job]

    def _run_once(self, job: Job) -> Run:
        with tempfile.TemporaryDirectory(prefix="job-", dir=self._scratch) as place:
            shutil.copytree(self._input(job.prepare), place, dirs_exist_ok=True)
            return _profile(job, self._program(job), Path(place))

    def _input(self, command: str) -> Path:
        if command not in self._inputs:
            place = Path(tempfile.mkdtemp(dir=self._scratch))
            _check(["sh", "-c", command], place)
            self._inputs[command] = place
        return self._inputs[command]

    def _program(self, job: Job) -> list[str]:
        """Each version of a program has a folder of its own, so that earlier profiles keep theirs."""
        if isinstance(job.program, str):
            return [job.program]
        version = hashlib.sha256(job.program.read_bytes() + f"{job.mpi} {job.compiler}".encode()).hexdigest()[:8]
        copy = self._folder / "programs" / version / job.program.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        if not copy.exists():
            shutil.copy(job.program, copy)
        if copy.suffix == ".py":
            return [DEBIANS_PYTHON, str(copy)]
        if not (program := copy.with_suffix("")).exists():
            compiler, *flags = (job.compiler or f"{COMPILERS[copy.suffix]}.{job.mpi}").split()
            _check([compiler, "-O2", "-g", copy.name, "-o", program.name, *flags, "-lm"], copy.parent)
        return [str(program)]


def _check(command: list[str], folder: Path) -> None:
    if (done := run(command, folder)).returncode:
        raise Failed(f"{shlex.join(command)}\n{done.stdout}{done.stderr}")


def _profile(job: Job, program: list[str], place: Path) -> Run:
    words = [*launcher(job.ranks, job.mpi), *job.launch.split(), *program, *job.arguments.split()]
    command = [*ON_TWO_CPUS, str(IPM), "run", "--", *words]
    env = os.environ | ONE_THREAD | dict(word.split("=", 1) for word in job.env.split())
    began, others_before = time.monotonic(), _others_cpu_s()
    # In our own session, since the kernel heeds `nice` only within one.
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=place, env=env, errors="replace", **streams) as process:
        if job.hangs:
            time.sleep(HANG_LASTS_S)
            process.terminate()
        try:
            output, _ = process.communicate(timeout=HANG_S)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            kill_job(process)
            raise
    # Killed ranks are not reaped by their launcher, so their CPU time would count as other work.
    disturbance = 0 if job.hangs else (_others_cpu_s() - others_before) / (time.monotonic() - began) / 2
    if bool(process.returncode) != (job.dies or job.hangs) or not any(place.glob("*.ipm.xml")):
        raise Failed(f"{shlex.join(command)} ended with status {process.returncode}\n{output}")
    profile = only_profile(place)
    return Run(profile.read_bytes(), read_profile(profile).job.wall_s, disturbance)


def _others_cpu_s() -> float:
    """What the two CPUs have spent on other guests, and on processes that are not ours."""
    names = [f"cpu{number}" for number in ON_TWO_CPUS[-1].split(",")]
    rows = [row for row in map(str.split, Path("/proc/stat").read_text().splitlines()) if row[0] in names]
    user, nice, system, stolen = (sum(int(row[column]) for row in rows) for column in (1, 2, 3, 8))
    return (user + nice + system + stolen) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])
