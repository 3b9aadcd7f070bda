"""Forks, signal handlers, jumps and threads neither break the job nor bend its counts."""

import pytest
from mpi_jobs import MPIS, only_profile, run_job
from rough_jobs import assert_counts_as_told, await_deaths, counts, read_profile, recover

SCENARIOS = ["forks", "rapid_timer", "jumps_at_random", "cancels", "thread_at_finalize", "threads_communicate"]
SPOOL = {"IPM_SPOOL": "spool"}


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_counts_stay_exact(scenario, mpi, program, tmp_path):
    job = run_job([program("interrupted", mpi), scenario], tmp_path, ranks=1, mpi=mpi, env=SPOOL)
    assert job.returncode == 0, job.stdout + job.stderr
    profile = read_profile(only_profile(tmp_path))
    assert_counts_as_told(job, profile)
    assert profile.find(".//region[@label='child']") is None
    assert not list(tmp_path.glob("spool/*"))
    performance = {name: float(value) for name, value in profile.find("task/perf").items()}
    assert performance["calc_s"] > 0, "some time was counted twice"
    assert performance["threads"] <= 5


def test_io_in_constructors_and_destructors_works_and_is_not_counted(program, tmp_path):
    assert run_job([program("interrupted"), "cancels"], tmp_path).returncode == 0
    assert (tmp_path / "passings.txt").read_text() == "passed\n" * 4
    assert "passings" not in only_profile(tmp_path).read_text()


def test_calls_that_were_left_by_a_jump_count_and_are_over(program, tmp_path):
    mpi = "openmpi"  # MPICH would keep its own lock.
    run_job([program("interrupted", mpi), "jumps_then_dies"], tmp_path, ranks=1, mpi=mpi, env=SPOOL)
    await_deaths(tmp_path / "spool")
    task = recover(tmp_path / "spool")[0].find("task")
    assert [counts(task)[call] for call in ("pwrite", "MPI_Send", "MPI_Comm_rank")] == [1, 1, 2]
    assert task.find("calling") is None and task.find("traffic/sent") is None
