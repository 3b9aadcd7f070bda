"""Sessions, alone and mixed with MPI_Init. Debian's Open MPI has none."""

import pytest
from library import recorded
from mpi_jobs import only_profile


@pytest.mark.parametrize(
    "steps",
    [
        "init bcast open mpi://WORLD close finalize",
        "open mpi://WORLD init bcast close finalize",
        "open init bcast close bcast finalize",
        "open open mpi://WORLD close mpi://WORLD close",
        "open mpi://SELF mpi://WORLD close",
    ],
)
def test_a_job_with_sessions_has_one_whole_profile(take_steps, tmp_path, steps):
    job = take_steps(steps)
    found = list(recorded.facts(recorded.read(only_profile(tmp_path))))
    assert job.stderr.count("#IPMv") == 1
    for rank in (0, 1):
        assert recorded.total(found, call="MPI_Bcast", rank=rank) == 2
        assert recorded.total(found, call="MPI_Session_init", rank=rank) == steps.count("open")
        assert recorded.total(found, call="MPI_Session_finalize", rank=rank) == steps.count("close")


def test_finalize_ends_the_profile_though_a_session_is_open(take_steps, tmp_path):
    take_steps("init open bcast finalize mpi://WORLD close")
    only_profile(tmp_path)
    assert recorded.total(recorded.facts_in(tmp_path), call="MPI_Bcast") == 2


def test_ranks_that_never_meet_are_all_profiled(take_steps, tmp_path):
    take_steps("open mpi://SELF close")
    found = recorded.facts_in(tmp_path)
    assert [recorded.total(found, call="MPI_Bcast", rank=rank, peer=rank) for rank in (0, 1)] == [1, 1]
