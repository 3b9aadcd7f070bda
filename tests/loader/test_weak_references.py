"""A plug-in's weak references are null for just the functions that its MPI lacks, whenever it is loaded."""

import shutil

import pytest
from mpi_jobs import MPIS, only_profile, run_job

KEEP_ALL = "-Wl,--no-as-needed"
ANSWERS = {"mpich": "1 1 1", "openmpi": "1 0 0"}  # Barrier, and the two names of Session_init


@pytest.fixture
def output_of(build, tmp_path):
    def run(program, steps, mpi):
        shutil.copy(build("weak_user", "weak_user.so"), tmp_path)
        job = run_job([program, *steps.split()], tmp_path, ranks=1, mpi=mpi)
        assert job.returncode == 0 and only_profile(tmp_path), job.stderr
        return job.stdout.splitlines()

    return run


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("steps", ["./weak_user.so init finalize", "init ./weak_user.so finalize"])
def test_a_linked_programs_plug_in_is_right_from_its_constructor_on(steps, mpi, output_of, build):
    lines = output_of(build("opener", "opener", mpi, KEEP_ALL), steps, mpi)
    assert lines == [f"at load: {ANSWERS[mpi]}", "done", f"at exit: {ANSWERS[mpi]}"]


def test_a_plug_in_that_came_before_the_first_call_is_mended(output_of, build):
    lines = output_of(build("opener", "opener"), "global libmpi.so.40 ./weak_user.so init finalize", "openmpi")
    assert lines[-1] == "at exit: 1 0 0"


def test_a_plug_in_that_came_before_ipm_started_is_mended(output_of, build):
    program = build("opener", "opener", "openmpi", KEEP_ALL, build("weak_user", "early.so", None, "-DAS_OPENER"))
    assert output_of(program, "init finalize", "openmpi")[-1] == "at exit: 1 0 0"
