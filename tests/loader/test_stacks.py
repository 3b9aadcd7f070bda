"""No walk up the stack faults, and each call keeps its count and what can be known of its site."""

import platform
import shutil
from collections import Counter
from pathlib import Path

import pytest
import skips
from library import recorded
from library.test_other_libraries import stacks
from mpi_jobs import IPM, LIBRARY, only_profile, run, run_job
from rough_jobs import assert_counts_as_told, read_profile

SCENARIOS = [
    "guard_page_above",
    "unmapped_later",
    "own_stack_protected_later",
    "stack_of_an_ended_thread",
    "wild_frame_pointers",
    "code_made_at_run_time",
    "unloaded_caller",
]
on_x86_64 = pytest.mark.skipif(platform.machine() != "x86_64", reason=skips.NOT_X86_64)
with_and_without_process_vm_readv = pytest.mark.parametrize("limits", [[], ["forbidden"]], ids=["allowed", "forbidden"])


@pytest.fixture
def run_scenario(build, tmp_path):
    def run_it(*words):
        shutil.copy(build("plug_in", "plug_in.so", "mpich"), tmp_path)
        program = build("host", "host", "mpich", build("stacks", "stacks.so", "mpich"))
        job = run_job([program, *words], tmp_path, ranks=1)
        assert job.returncode == 0, job.stdout + job.stderr
        assert_counts_as_told(job, read_profile(only_profile(tmp_path)))

    return run_it


@on_x86_64
@with_and_without_process_vm_readv
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_walk_that_is_led_astray_stops(scenario, limits, run_scenario, tmp_path):
    run_scenario(scenario, *limits)
    assert {frames[0] for frames in stacks(tmp_path, "MPI_Barrier")} == {"stacks.so:meet"}


@on_x86_64
def test_a_library_may_be_unloaded_while_its_rules_are_read(run_scenario):
    run_scenario("unloaded_under_the_walk")


@on_x86_64
@with_and_without_process_vm_readv
@pytest.mark.parametrize(("scenario", "first"), [("made_context", "coroutine"), ("signal_stack", "handler")])
def test_a_stack_of_the_programs_making_is_walked_to_its_end(scenario, first, limits, run_scenario, tmp_path):
    run_scenario(scenario, *limits)
    callers = ["meet", "meet_below_large_frame", first]
    assert set(map(tuple, stacks(tmp_path, "MPI_Barrier"))) == {tuple(f"stacks.so:{name}" for name in callers)}


def calls_by_library(folder):
    task = recorded.read(only_profile(folder)).find("task")
    names = {binary.get("id"): Path(binary.get("path")).name for binary in task.iter("binary")}
    first = {site.get("id"): names[site.get("frames").split("+")[0]] for site in task.iter("site")}
    found = Counter()
    for row in task.iter("hent"):
        found[row.get("call"), first.get(row.get("callsite"))] += int(row.get("count"))
    return found


def test_libraries_that_take_each_others_place_keep_their_own_calls(build, tmp_path):
    calls = ["MPI_Comm_rank", "MPI_Comm_size"]
    libraries = [build("plug_in", f"{call}.so", "mpich", f"-DAT_BOTH_ENDS={call}") for call in calls]
    assert run_job([build("churn", "churn", "mpich"), 1500, *libraries], tmp_path, ranks=1).returncode == 0
    in_libraries = {key: count for key, count in calls_by_library(tmp_path).items() if key[1] != "churn"}
    assert in_libraries == {(call, f"{call}.so"): 3000 for call in calls}


def test_past_the_limit_on_libraries_totals_stay_exact(build, tmp_path):
    library, count = build("plug_in", "plug_in.so", "mpich", "-DAT_LOAD", "-O0"), 1030
    limit = 1024 - 2  # The program and the loader, which calls the constructors, are among the binaries.
    for number in range(count):
        (tmp_path / f"{number}.so").symlink_to(library)
    # Every other word goes to each thread, and one thread alone may use MPI_COMM_WORLD.
    words = [word for number in range(count) for word in (f"./{number}.so", "libm.so.6")]
    # Hydra cannot take so many arguments.
    assert run(["env", f"LD_PRELOAD={LIBRARY}", build("churn", "churn", "mpich"), 1, *words], tmp_path).returncode == 0
    found = recorded.facts_in(tmp_path)
    assert recorded.total(found, call="MPI_Barrier") == 5 * count
    assert [(lost["what"], lost["count"]) for lost in recorded.select(found, call="lost")] == [
        ("libraries", str(5 * (count - limit)))
    ]
    findings = run([IPM, "export", only_profile(tmp_path), "--table", "findings"], tmp_path).stdout
    assert "40 calls lost part of the call site, as there were too many libraries" in findings
