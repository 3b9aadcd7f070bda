"""Jobs in which some ranks lack the library end as bare ones do, and leave a profile of the others."""

import os
import shutil

import pytest
from half_jobs import cases, rank_command, run_and_check
from mpi_jobs import IPM, LIBRARY, MPIS, launcher, only_profile, run
from rough_jobs import warnings
from two_hosts import two_host_launcher

FORTY = [pytest.param(*case.values, id=case.id, marks=pytest.mark.slow) for case in cases([40])]


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize(("ranks", "bare", "first_call"), [*cases([2, 4]), *FORTY])
def test_some_ranks_are_bare(ranks, bare, first_call, mpi, program, tmp_path):
    command = rank_command(program("first_call", mpi), bare, first_call)
    assert warnings(run_and_check(launcher(ranks, mpi), command, ranks, bare, tmp_path)) == []


@pytest.mark.parametrize("bare", [[0], [2, 3]])
def test_bare_ranks_on_another_host(bare, program, tmp_path):
    command = rank_command(program("first_call", "openmpi"), bare, "wildcard")
    run_and_check(two_host_launcher(tmp_path, "openmpi"), command, 4, bare, tmp_path)


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("why", ["disabled", "no backend"])
def test_a_rank_whose_library_does_nothing_is_absent(why, mpi, program, tmp_path):
    lone = shutil.copy(LIBRARY, tmp_path)
    without = 'export LD_PRELOAD="$WITH" IPM_DISABLE=1' if why == "disabled" else f"export LD_PRELOAD={lone}"
    command = rank_command(program("first_call", mpi), [1], "collective", without)
    run_and_check(launcher(3, mpi), command, 3, [1], tmp_path)


def test_the_first_rank_that_is_present_speaks_and_the_report_names_the_others(program, tmp_path):
    command = rank_command(program("first_call"), [0, 2], "collective")
    job = run_and_check(launcher(4), command, 4, [0, 2], tmp_path, {**os.environ, "IPM_STACK_DEPTH": "deep"})
    assert [line.split(" is not")[0] for line in warnings(job)] == ["IPM: IPM_STACK_DEPTH=deep"]
    assert "Ranks 0, 2 of 4: unprofiled" in " ".join(
        run([IPM, "report", only_profile(tmp_path)], tmp_path).stdout.split()
    )
