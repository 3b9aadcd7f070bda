"""The settings, the banner and the hardware counters, as a job's user meets them."""

import re
import subprocess

import ipm
import pytest
import skips
from library import recorded
from mpi_jobs import only_profile


def warnings(job):
    return re.findall(r"^IPM: (.*)", job.stderr, re.M)


def test_the_defaults_are_a_terse_banner_and_a_full_profile(take_steps, tmp_path):
    job = take_steps()
    profile = only_profile(tmp_path)
    assert len(recorded.read(profile).findall("task/hash")) == 2
    assert job.stdout == ""
    assert job.stderr.count("#IPMv") == 1
    assert all(line.startswith("#") for line in job.stderr.splitlines())
    assert str(profile) in job.stderr
    assert "MPI_Bcast" not in job.stderr
    shares = dict(re.findall(r"^# (CALC|MPI|IO|LBST) +: +([\d.]+)", job.stderr, re.M))
    assert len(shares) == 4
    assert sum(map(float, shares.values())) == pytest.approx(100, abs=0.21)


def test_a_full_banner_lists_calls_and_a_terse_profile_has_no_rows(take_steps, tmp_path):
    job = take_steps(IPM_REPORT="FULL", ipm_log=" Terse\r")
    assert re.search(r"^# MPI_Bcast .* 4 +16$", job.stderr, re.M)
    assert not warnings(job)
    root = recorded.read(only_profile(tmp_path))
    assert root.find("task/hash") is None
    assert [func.get("count") for func in root.iterfind(".//func[@name='MPI_Bcast']")] == ["2", "2"]


def test_none_leaves_nothing(take_steps, tmp_path):
    job = take_steps(IPM_REPORT="None", IPM_LOG="NONE")
    assert job.stdout + job.stderr == ""
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("IPM_LOG", "Ful"),
        ("IPM_REPORT", "yes"),
        ("IPM_TABLE_ROWS", "-1"),
        ("IPM_TABLE_ROWS", "99999999999999999999"),
        ("IPM_STACK_DEPTH", "deep"),
        ("IPM_HPM", "NO_SUCH_EVENT"),
    ],
)
def test_a_bad_setting_costs_one_warning(take_steps, tmp_path, name, value):
    job = take_steps(**{name: value})
    (warning,) = warnings(job)
    assert name in warning
    assert "#IPMv" in job.stderr
    assert recorded.total(recorded.facts_in(tmp_path), call="MPI_Bcast") == 4


def test_the_banner_says_that_detail_was_lost(take_steps):
    job = take_steps(f"init {' '.join(f'+r{at} bcast -r{at}' for at in range(20))} finalize", IPM_TABLE_ROWS=16)
    assert re.search(r"^# lost .*IPM_TABLE_ROWS", job.stderr, re.M)


def can_count(event):
    counted = subprocess.run(["papi_command_line", event], capture_output=True, text=True)
    return re.search(rf"^{event} :\s+[1-9]", counted.stdout, re.M)


@pytest.mark.parametrize(
    ("event", "spelling"), [("perf::PAGE-FAULTS", "perf::PAGE-FAULTS"), ("PAPI_TOT_INS", "papi_tot_ins")]
)
def test_counters_go_to_their_region(take_steps, tmp_path, event, spelling):
    if not can_count(event):
        pytest.skip(skips.NO_COUNTER)
    job = take_steps("init +outer +busy touch -busy -outer +idle -idle finalize", IPM_HPM=f"NO_SUCH_EVENT, {spelling}")
    (warning,) = warnings(job)
    assert "NO_SUCH_EVENT" in warning
    found = recorded.facts_in(tmp_path)
    for rank in (0, 1):
        outer, busy, idle = (
            recorded.total(found, call="counter", name=event, rank=rank, region=region)
            for region in ("outer", "busy", "idle")
        )
        assert outer >= busy >= idle + 190


@pytest.mark.parametrize("events", ["PAPI_FP_OPS,PAPI_DP_OPS", "PAPI_DP_OPS,PAPI_FP_OPS"])
def test_the_banner_and_the_report_take_the_same_flop_counter(events, take_steps, built, tmp_path):
    (tmp_path / "libpapi.so").symlink_to(built("steady_papi.c", "mpich", "-shared", "-fPIC"))
    job = take_steps(IPM_HPM=events, LD_LIBRARY_PATH=tmp_path)
    runs = [row for row in ipm.load(only_profile(tmp_path)).breakdown if row["region"] == "ipm_main"]
    assert [run["gflops"] * run["wall_s"] for run in runs] == pytest.approx([1, 1])
    in_banner = float(re.search(r"gflop/sec : (\S+)", job.stderr)[1])
    assert in_banner == pytest.approx(2 / max(run["wall_s"] for run in runs), abs=0.001)
