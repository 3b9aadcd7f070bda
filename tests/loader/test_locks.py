"""No wrapper waits for a lock that the program holds, or that a forked child has inherited."""

import shutil

import pytest
from mpi_jobs import MPIS, only_profile, run_job
from rough_jobs import assert_counts_as_told, read_profile

SCENARIOS = [
    "under_both_locks",
    "loader_calls_under_the_lists_lock",
    "fork_in_the_loader",
    "fork_in_our_lock",
    "first_call_of_a_thread_in_malloc",
]
FORTRAN_BINDINGS = {"mpich": "-lmpichfort", "openmpi": "-lmpi_mpifh"}


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_job_ends_and_its_calls_count(scenario, mpi, build, tmp_path):
    shutil.copy(build("plug_in", "plug_in.so", mpi), tmp_path)
    shutil.copy(build("holder", "holder.so"), tmp_path)
    program = build("host", "host", mpi, build("locks", "locks.so", mpi, FORTRAN_BINDINGS[mpi]))
    job = run_job([program, scenario], tmp_path, ranks=1, mpi=mpi)
    assert job.returncode == 0, job.stdout + job.stderr
    assert_counts_as_told(job, read_profile(only_profile(tmp_path)))
