"""Sampling does not show in the program, and where it cannot be done the profile says why."""

import pytest
from mpi_jobs import LIBRARY, only_profile, run_job
from rough_jobs import read_profile
from sampling.trees import OFTEN, seconds, trouble
from variant_builds import FIXED_ADDRESSES

SAMPLED_THROUGHOUT = ["sleeps", "profiles_itself", "takes_the_signal", "resets_all_signals", "has_a_tiny_stack"]
SAMPLED_THROUGHOUT += ["has_children", "replaces_itself"]
TROUBLES = dict.fromkeys(SAMPLED_THROUGHOUT, "")
TROUBLES |= dict.fromkeys(
    ["takes_all_signals", "waits_for_any_signal"], "the program uses every signal that sampling could"
)
TROUBLES["has_small_signal_stacks"] = "the program gave a thread a signal stack (sigaltstack) too small for a sample"


@pytest.mark.parametrize("scenario", TROUBLES)
def test_the_program_sees_no_difference(scenario, sampled_program, tmp_path):
    command = [sampled_program("signals"), scenario]
    bare, job = (run_job(command, tmp_path, ranks=1, env=OFTEN, preload=preload) for preload in (None, LIBRARY))
    assert (job.returncode, job.stdout, job.stderr) == (0, bare.stdout, bare.stderr) and job.stdout
    profile = read_profile(only_profile(tmp_path))
    assert (seconds(profile) > 0.03) == (scenario != "takes_all_signals") and trouble(profile) == TROUBLES[scenario]


@pytest.mark.parametrize(
    ("restriction", "cause"), [(["prlimit", "--sigpending=0"], "ulimit -i"), (["setarch", "--uname-2.6"], "TASK_WORK")]
)
def test_the_job_runs_on_where_the_system_forbids_it(restriction, cause, sampled_program, tmp_path):
    job = run_job([*restriction, sampled_program("stacks"), "calls_assembly"], tmp_path, ranks=1, env=OFTEN)
    profile = read_profile(only_profile(tmp_path))
    assert job.returncode == 0 and profile.find(".//samples") is None
    assert cause in trouble(profile) or "TASK_WORK" in trouble(profile)


@pytest.mark.parametrize("settings", [{}, {"IPM_RUN_ID": "1", "IPM_SAMPLE_HZ": "0"}])
def test_it_is_off_unless_asked_for(settings, sampled_program, tmp_path):
    run_job([sampled_program("stacks"), "calls_assembly"], tmp_path, ranks=1, env=settings)
    profile = read_profile(only_profile(tmp_path))
    assert profile.find(".//samples") is None and profile.find(".//table[@name='sampling']") is None


def test_a_programs_thread_sanitizer_reports_no_race_of_ours(sampled_program, tmp_path):
    command = [*FIXED_ADDRESSES, sampled_program("signals", "-fsanitize=thread"), "works_in_turns"]
    settings = {"UCX_MEM_EVENTS": "no", "TSAN_OPTIONS": "symbolize=0:detect_deadlocks=0"}
    job = run_job(command, tmp_path, ranks=1, env=OFTEN | settings)
    assert job.returncode == 0 and "Sanitizer" not in job.stderr, job.stderr
    assert seconds(read_profile(only_profile(tmp_path))) > 0.1
