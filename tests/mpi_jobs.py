"""Compile and launch real MPI programs for the tests."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("IPM_BUILD", ROOT / "build")).resolve()
LIBRARY = BUILD / "lib" / "libipm.so"
PRELOAD = BUILD / "lib" / "$PLATFORM" / "libipm.so"  # as `ipm run` and the task prolog name it
IPM = Path(os.environ.get("IPM_COMMAND", BUILD / "bin" / "ipm"))
# Any wait that lasts this long is a hang. No load on the machine may bring a sound test near it.
HANG_S = 300
MPIS = ("mpich", "openmpi")
COMPILERS = {".c": "mpicc", ".cpp": "mpicxx", ".f90": "mpifort"}


def compile_program(source, folder, mpi="mpich", flags=()):
    program = Path(folder) / Path(source).stem
    compiler = f"{COMPILERS[Path(source).suffix]}.{mpi}"
    command = [compiler, "-O1", "-g", f"-I{BUILD / 'include'}", source, "-o", program, *flags]
    built = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    return program


def launcher(ranks, mpi="mpich"):
    extra = ["--allow-run-as-root", "--oversubscribe"] if mpi == "openmpi" else []
    return [f"mpiexec.{mpi}", *extra, "-n", str(ranks)]


def job_command(program, ranks=2, mpi="mpich", env=None, preload=LIBRARY):
    """Only the ranks get the preload and the settings, not the launcher."""
    settings = {**({"LD_PRELOAD": preload} if preload else {}), **(env or {})}
    words = program if isinstance(program, list) else [program]
    return [*launcher(ranks, mpi), "env", *(f"{name}={value}" for name, value in settings.items()), *map(str, words)]


def descendants(pid):
    """Hydra moves its ranks out of the process group, so they are found by parentage."""
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found += [child, *descendants(child)]
    return found


def kill_job(process):
    for pid in [*descendants(process.pid), process.pid]:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def start(command, folder, env=None):
    return subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )


def run(command, folder, env=None):
    with start(command, folder, env) as process:
        try:
            out, err = process.communicate(timeout=HANG_S)
        except subprocess.TimeoutExpired:
            kill_job(process)
            raise
    return subprocess.CompletedProcess(command, process.returncode, out, err)


def run_job(program, folder, ranks=2, mpi="mpich", env=None, preload=LIBRARY):
    return run(job_command(program, ranks, mpi, env, preload), folder)


def only_profile(folder):
    (profile,) = Path(folder).rglob("*.ipm.xml")
    return profile


def profile_job(program, folder, **options):
    """Runs a job that must succeed, and returns the path of its profile."""
    job = run_job(program, folder, **options)
    assert job.returncode == 0, job.stdout + job.stderr
    return only_profile(folder)
