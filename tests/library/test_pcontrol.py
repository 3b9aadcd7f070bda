"""MPI_Pcontrol as programs written for IPM 2 use it, and IPM 2's other settings."""

import re

import ipm
import pytest
from library import recorded
from mpi_jobs import MPIS, only_profile, run_job


@pytest.fixture
def control(built, tmp_path):
    """Returns what the job said, the region of each barrier on rank 1, and the report's findings."""

    def run(steps, mpi="mpich", **env):
        job = run_job([built("pcontrol.c", mpi), *steps.split()], tmp_path, mpi=mpi, env=env)
        assert job.returncode == 0, job.stderr
        recorded.read(profile := only_profile(tmp_path))
        tables = ipm.load(profile)
        barriers = [row for row in tables.calls if (row["rank"], row["call"]) == (1, "MPI_Barrier")]
        said = " ".join(finding["text"] for finding in tables.findings)
        return job.stderr, {row["region_path"]: row["count"] for row in barriers}, said

    return run


@pytest.mark.parametrize("mpi", MPIS)
def test_ipm_2s_rules(control, mpi):
    steps = (
        "*,0,event barrier *,0 *,1,a *,1,b barrier *,-1,a barrier *,0,enter,c barrier *,0,exit,x *,-1 *,-1,a barrier"
    )
    banner, barriers, report = control(steps, mpi, IPM_PCONTROL=" IPM2")
    assert barriers == {"ipm_noregion": 2, "a/b": 1, "a": 1, "a/c": 1}
    assert "IPM_PCONTROL" not in banner + report


def test_a_label_that_matches_nothing_is_named_on_whichever_rank(control):
    banner, barriers, report = control("*,1,solve 0,-1,solve 1,-1,<end&é> 1,-1,later barrier")
    assert barriers == {"solve": 1}
    assert re.search(
        r'^# regions +: rank 1 left "<end&é>", which was not open\n# hint .*IPM_PCONTROL=ipm2', banner, re.M
    )
    assert 'Rank 1 left the region "<end&é>", which was not open.' in report and "IPM_PCONTROL=ipm2" in report


def test_an_exit_without_a_label_is_named_too(control):
    banner, _, report = control("*,1,solve *,-1")
    assert "rank 0 left a region without naming it" in banner
    assert "Ranks 0-1 left a region without naming it." in report


def test_a_long_pause_is_named(control):
    banner, barriers, report = control("1,0,checkpoint barrier sleep")
    assert barriers == {}
    assert re.search(r"^# paused +: 1 rank, for over half of the time\n# hint .*IPM_PCONTROL=ipm2", banner, re.M)
    assert "Recording was paused for over half of the time on rank 1." in report and "IPM_PCONTROL=ipm2" in report


def test_sound_use_gets_no_hint(control):
    banner, barriers, report = control("*,0 *,1 *,1,a *,1,b barrier *,-1,a *,-1 sleep")
    assert barriers == {"a/b": 1}
    assert "IPM_PCONTROL" not in banner + report


def test_each_setting_that_we_lack_gets_one_line(control):
    lacking = ["DEBUG", "HPCNAME", "KEYFILE", "NESTED_REGIONS", "PMON", "SNAP", "TARGET"]
    names = [f"IPM_{name}" for name in lacking]
    banner, barriers, _ = control("barrier", IPM_PCONTROL="old", **dict.fromkeys(names, "1"))
    assert barriers == {"ipm_noregion": 1}
    assert re.findall(r"^IPM: (\w+) is a setting of IPM 2 that has no effect here", banner, re.M) == names
    assert "IPM: IPM_PCONTROL=old is not standard or ipm2; using standard" in banner
