"""Real MPICH jobs, with the library built under ASan and UBSan, and under TSan."""

from pathlib import Path

import pytest
from library import known_answers
from mpi_jobs import only_profile, run_job
from rough_jobs import assert_counts_as_told, read_profile
from variant_builds import ASAN, TSAN

CASES = Path(__file__).parent.parent / "library" / "cases"
VARIED_CASES = [
    "core_attribute_callbacks",
    "core_cancel_and_free",
    "core_error_returns",
    "core_in_place",
    "core_intercomm",
    "core_matched_probe",
    "core_neighbour_collectives",
    "core_nonblocking_collectives",
    "core_partitioned",
    "core_pcontrol_misuse",
    "core_persistent",
    "core_region_labels",
    "core_regions_thousand",
    "core_rma",
    "core_split_comm_reuse",
    "core_table_overflow",
    "core_wait_family",
    "io_descriptor_reuse",
    "io_mpi_file",
    "io_posix",
    "io_stdio",
    "lang_sessions",
]
SETTINGS = {
    "IPM_SPOOL": "spool",
    "IPM_REPORT": "full",
    "UCX_MEM_EVENTS": "no",  # UCX and the sanitizers would both stand in for mmap.
    "ASAN_OPTIONS": "detect_leaks=0",  # MPICH leaks.
    # MPICH is not instrumented, so only the accesses of the library and the program can be judged.
    # TSan would hang in the I/O wrappers while it looks up names; addr2line reads the offsets that it prints.
    "TSAN_OPTIONS": "ignore_noninstrumented_modules=1:report_thread_leaks=0:detect_deadlocks=0:symbolize=0",
}


def run_under(variant, command, folder, ranks, env=None):
    """The program must be linked to the sanitizer, which then starts before any library's constructor."""
    command = [*variant.runner, "env", f"LD_PRELOAD={variant.library()}", *command]
    job = run_job(command, folder, ranks=ranks, env=SETTINGS | (env or {}), preload=None)
    assert job.returncode == 0 and "Sanitizer" not in job.stderr, job.stderr
    return job, read_profile(only_profile(folder))


@pytest.mark.parametrize("name", VARIED_CASES)
def test_calls_of_every_kind_under_asan(name, tmp_path):
    case = CASES / f"{name}.c"
    options = known_answers.prepare(case, "mpich", tmp_path, ["-fsanitize=address"])
    job, _ = run_under(ASAN, [options["program"]], tmp_path, options["ranks"], options["env"])
    known_answers.check(case, job, tmp_path)


# Not "cancels": ASan does not clear the stack of a cancelled thread, and takes its own marks for faults.
@pytest.mark.parametrize("scenario", ["forks", "rapid_timer", "thread_at_finalize", "threads_communicate"])
def test_interruptions_under_asan(scenario, program, tmp_path):
    command = [program("interrupted", "mpich", "-fsanitize=address"), scenario]
    assert_counts_as_told(*run_under(ASAN, command, tmp_path, 1))


@pytest.mark.parametrize("scenario", ["thread_at_finalize", "threads_communicate"])
def test_threads_under_tsan(scenario, program, tmp_path):
    command = [program("interrupted", "mpich", "-fsanitize=thread"), scenario]
    assert_counts_as_told(*run_under(TSAN, command, tmp_path, 1))
