"""Exported for a whole shell, the library changes nothing in programs that do not use MPI."""

import os
import sys

import pytest
from mpi_jobs import LIBRARY, MPIS, compile_program, launcher, only_profile, run
from ring_job import RING, check_ring

PYTHON = """
import os, signal
with open("made", "w") as file:
    file.write("text")
if os.fork() == 0:
    os._exit(len(open("made").read()))
print(os.wait()[1], sorted(os.listdir("/proc/self/fd")), os.listdir("/proc/self/task") == [str(os.getpid())])
print([line for line in open("/proc/self/status") if line.startswith(("SigCgt", "SigBlk", "SigIgn"))])
"""
COMMANDS = {
    "bash": ["bash", "-c", "echo one > made; read word < made; (echo $word); cat missing; exit 7"],
    "ls": ["ls", "-R", ".", "missing"],
    "make": ["make", "--eval", "made: ; echo built > $@; cat $@; false"],
    "python3": [sys.executable, "-c", PYTHON],
    **{f"mpiexec.{mpi}": [*launcher(1, mpi), "echo", "no MPI here"] for mpi in MPIS},
}
BINDINGS = [{}, {"LD_BIND_NOW": "1"}]


def outcome(command, folder, settings):
    folder.mkdir()
    job = run(command, folder, {**os.environ, **settings})
    return job.returncode, job.stdout, job.stderr, {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("binding", BINDINGS, ids=["lazy", "now"])
@pytest.mark.parametrize("name", COMMANDS)
def test_same_output_status_and_files(name, binding, tmp_path):
    settings = {"LD_PRELOAD": str(LIBRARY), "IPM_SPOOL": "spool", "IPM_LOGDIR": "logs", **binding}
    assert outcome(COMMANDS[name], tmp_path / "with", settings) == outcome(COMMANDS[name], tmp_path / "bare", binding)


def test_nothing_else_is_loaded(tmp_path):
    def libraries(settings):
        maps = run(["cat", "/proc/self/maps"], tmp_path, {**os.environ, **settings}).stdout
        return {word for word in maps.split() if ".so" in word}

    assert libraries({"LD_PRELOAD": str(LIBRARY), "LD_BIND_NOW": "1"}) - libraries({}) == {str(LIBRARY)}


@pytest.mark.parametrize("mpi", MPIS)
def test_a_job_started_from_such_a_shell_is_profiled(mpi, tmp_path):
    command = ["bash", "-c", '"$@"; exit', "bash", *launcher(2, mpi), compile_program(RING, tmp_path, mpi)]
    job = run(command, tmp_path, {**os.environ, "LD_PRELOAD": str(LIBRARY), "LD_BIND_NOW": "1", "IPM_REPORT": "none"})
    assert (job.returncode, job.stdout, job.stderr) == (0, "sum 1\n", "")
    check_ring(only_profile(tmp_path))
