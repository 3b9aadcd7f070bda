"""Memory over time, in real jobs that finish, sleep or are killed."""

import ipm
import pytest
from mpi_jobs import IPM, profile_job, run, run_job
from pytest import approx
from rough_jobs import await_deaths

TAKEN = 96e6


def course(job, rank):
    points = [row for row in job.memory if row["rank"] == rank]
    times = [row["time_s"] for row in points]
    assert len(points) >= 8 and times == sorted(times)
    return [row["resident_bytes"] for row in points]


@pytest.mark.parametrize("hertz", ["0", "100"])
def test_a_killed_job_keeps_its_memory_and_its_cpu_time(usage, tmp_path, hertz):
    spool, profile = tmp_path / "spool", tmp_path / "dead.ipm.xml"
    assert run_job([usage(), "leak", 1], tmp_path, env={"IPM_SPOOL": spool, "IPM_SAMPLE_HZ": hertz}).returncode != 0
    await_deaths(spool)
    assert run([IPM, "recover", spool, "-o", profile], tmp_path).returncode == 0
    job = ipm.load(profile)
    level, growing = course(job, 0), course(job, 1)
    assert max(level) - level[0] < 5e6
    assert growing[-1] - growing[0] == approx(TAKEN, abs=20e6)
    (finding,) = (row for row in job.findings if row["kind"] == "memory_growth")
    assert finding["rank"] == 1 and "other rank" not in finding["text"] and finding["seconds"] > 0
    assert next(row["cpu_s"] for row in job.threads if (row["rank"], row["thread"]) == (1, 0)) > 0.45
    assert f"up to {max(growing) / 1e6:.3g} MB of memory" in run([IPM, "report", profile], tmp_path).stdout


def test_a_job_that_sleeps_has_eight_points_and_says_which_were_read(usage, tmp_path):
    job = ipm.load(profile_job([usage(), "nap", 1000], tmp_path, ranks=1))
    resident = course(job, 0)
    assert resident[-1] - resident[0] == approx(TAKEN, abs=5e6)
    assert [row["measured"] for row in job.memory].count(True) == len(job.table("memory_points")) < 8
    assert "memory_growth" not in [row["kind"] for row in job.findings]


def test_the_time_before_mpi_init_is_kept_apart_from_the_time_in_it(usage, tmp_path):
    job = ipm.load(profile_job([usage(), "late", 1000], tmp_path))
    early, late = job.start
    assert late["before_init_s"] >= 0.99
    assert early["before_init_s"] < 0.5 + early["queued_s"]
