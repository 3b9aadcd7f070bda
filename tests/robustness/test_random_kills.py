"""Jobs killed at seeded random moments, against the counts that they kept themselves.

The first 20 seeds run always; `-m slow` runs the other 80, and `-m ''` all 100.
"""

import array
import random

import pytest
from mpi_jobs import MPIS, run_job
from rough_jobs import await_deaths, counts, ranks_in, read_profile, recover

STEPS = 4000
CALLS = ("MPI_Irecv", "MPI_Send", "MPI_Wait", "MPI_Allreduce", "pwrite", "MPI_Finalize")
SEEDS = [pytest.param(seed, marks=[pytest.mark.slow] * (seed >= 20)) for seed in range(100)]


def moment(seed):
    """A step, microseconds after it, and a set of ranks. The delays in finalize span its length on any machine."""
    chance = random.Random(seed)
    victims = chance.randint(1, 3)
    if seed % 4 < 2:
        return chance.randrange(STEPS), chance.randrange(300), victims
    return STEPS, int(10 ** chance.uniform(2, 5)), victims


@pytest.mark.parametrize("seed", SEEDS)
def test_a_whole_profile_or_a_spool_within_one_call(seed, program, tmp_path, record_property):
    mpi = MPIS[seed % 2]
    job = run_job([program("killed", mpi), STEPS, *moment(seed)], tmp_path, mpi=mpi, env={"IPM_SPOOL": "spool"})
    assert job.returncode != 0 and "not so" not in job.stdout
    await_deaths(tmp_path / "spool")
    whole = [read_profile(path) for path in tmp_path.glob("*.xml")]
    (profile,) = whole or [recover(tmp_path / "spool")[0]]
    has_finished = {task.get("state") for task in profile.iter("task")} == {"finished"}
    assert ranks_in(profile) == [0, 1] and profile.get("partial") == (None if has_finished else "1")
    assert has_finished or not whole
    record_property("left", "profile" if whole else "draft" if list(tmp_path.glob(".*.draft")) else "spool")

    for rank, task in enumerate(profile.iter("task")):
        truth = array.array("Q", (tmp_path / f"truth.{rank}").read_bytes())
        surplus = [counts(task)[call] - returned for call, returned in zip(CALLS, truth, strict=True)]
        assert sum(map(abs, surplus)) <= 1, dict(zip(CALLS, surplus, strict=True))
        assert not whole or counts(task)["MPI_Send"] == STEPS
        sends = counts(task)["MPI_Send"]
        assert sum(int(sent.get("total_bytes")) for sent in task.iter("sent")) == sends * (sends - 1) // 2
