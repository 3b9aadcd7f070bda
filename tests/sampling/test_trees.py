"""The library's trees of samples, against programs whose CPU time is known."""

import shutil

import pytest
from mpi_jobs import only_profile, run_job
from rough_jobs import await_deaths, read_profile, recover
from sampling.trees import OFTEN, passes_through, seconds, stacks

# A sample may come a tick or two of the kernel's late, and those are up to 10 ms.
TICKS_S = 0.03


@pytest.fixture
def program(sampled_program):
    return sampled_program("stacks")


@pytest.fixture
def profile_of(program, tmp_path):
    def run(scenario):
        job = run_job([program, scenario], tmp_path, ranks=1, env=OFTEN)
        assert job.returncode == 0, job.stdout + job.stderr
        return read_profile(only_profile(tmp_path))

    return run


def test_threads_that_live_for_less_than_a_tick(program, profile_of):
    profile = profile_of("brief_threads")
    assert seconds(profile, passes_through(program, "brief_work")) > 0.3
    assert len({thread for thread, _, _ in stacks(profile)} - {0}) == 1


def test_regions_and_pauses(program, profile_of):
    profile = profile_of("regions_and_pauses")
    assert seconds(profile, passes_through(program, "counted_work")) == pytest.approx(0.3, abs=TICKS_S)
    assert seconds(profile, lambda frames: frames[0] == "region:1") == pytest.approx(0.3, abs=TICKS_S)


def test_a_killed_job_keeps_its_samples(program, tmp_path):
    run_job([program, "killed"], tmp_path, ranks=1, env={**OFTEN, "IPM_SPOOL": "spool"})
    await_deaths(tmp_path / "spool")
    profile, _ = recover(tmp_path / "spool")
    assert seconds(profile, passes_through(program, "counted_work")) == pytest.approx(0.3, abs=TICKS_S)
    assert float(profile.find("task/perf").get("wtime")) > 0.2


def test_libraries_that_take_each_others_place(sampled_program, profile_of, tmp_path):
    for name in ("first.so", "second.so"):
        shutil.copy(sampled_program("plug_in", "-shared", "-fPIC"), tmp_path / name)
    profile = profile_of("plug_ins")
    ids = {binary.get("path").rpartition("/")[2]: binary.get("id") for binary in profile.iter("binary")}
    for name, known in [("first.so", 0.2), ("second.so", 0.4)]:
        starts = (f"{ids[name]}@", f"{ids[name]}+")
        inside = seconds(profile, lambda frames, starts=starts: any(frame.startswith(starts) for frame in frames))
        assert inside == pytest.approx(known, abs=0.1)


def test_assembly_with_wrong_rules_has_its_callers(program, profile_of):
    caller, kernel = (passes_through(program, name) for name in ("calls_assembly", "kernel_with_wrong_rules"))
    profile = profile_of("calls_assembly")
    assert seconds(profile, lambda frames: caller(frames) and kernel(frames) and "gap" not in frames) > 0.25


def test_a_system_call_is_the_kernels_time(program, profile_of):
    caller = passes_through(program, "reads_zeros")
    assert seconds(profile_of("reads_zeros"), lambda frames: caller(frames) and frames[-1] == "kernel") > 0.25
