"""IPM_MERGE=files: each rank leaves its part, and ipm-recover joins them."""

import getpass
import os

import pytest
from half_jobs import rank_command
from mpi_jobs import LIBRARY, MPIS, launcher, run, run_job
from rough_jobs import RECOVER, counts, ranks_in, recover, sent_to_self, totals, warnings
from two_hosts import run_on_two_hosts

FILES = {"IPM_MERGE": "files"}


@pytest.mark.parametrize("mpi", MPIS)
def test_the_parts_make_a_whole_profile(mpi, program, tmp_path):
    job = run_job([program("limits", mpi), "plain"], tmp_path, 3, mpi, {"IPM_MERGE": " Files", "IPM_SPOOL": "spool"})
    (parts,) = {path.parent for path in tmp_path.glob("*/*")}
    assert (
        job.returncode == 0
        and job.stderr == f"IPM: each rank leaves its part of the profile, and `ipm recover {parts}` joins them\n"
    )
    profile, messages = recover(parts)
    assert (profile.get("partial"), messages, ranks_in(profile)) == (None, "", [0, 1, 2])
    assert [totals(task, "work", "MPI_Sendrecv") for task in profile.iter("task")] == [sent_to_self(6000)] * 3
    assert {(task.get("state"), task.get("username")) for task in profile.iter("task")} == {
        ("finished", getpass.getuser())
    }


def test_no_message_is_sent(program, shared_library, tmp_path):
    command, preload = [program("first_call"), "collective"], f"{LIBRARY}:{shared_library('no_messages')}"
    assert run_job(command, tmp_path, env=FILES, preload=preload).stdout == "2 right, 0 stray\n"
    assert run_job(command, tmp_path, preload=preload).returncode != 0, "the merge by messages is caught"


@pytest.mark.parametrize("mpi", MPIS)
def test_bare_ranks_are_missing_from_the_joined_profile(mpi, program, tmp_path):
    command = rank_command(program("first_call", mpi), [0, 2], "wildcard")
    job = run([*launcher(4, mpi), *command], tmp_path, {**os.environ, **FILES})
    assert (job.returncode, job.stdout) == (0, "4 right, 0 stray\n")
    profile, _ = recover(tmp_path)
    assert (profile.get("partial"), profile.find("absent").get("ranks"), ranks_in(profile)) == ("1", "0,2", [1, 3])


def test_ranks_on_two_hosts_agree_on_the_job(program, tmp_path):
    run_on_two_hosts([program("first_call", "openmpi"), "collective"], tmp_path, "openmpi", env=FILES)
    profile, _ = recover(tmp_path)
    assert ranks_in(profile) == [0, 1, 2, 3] and {job.get("nhosts") for job in profile.iter("job")} == {"2"}


@pytest.mark.parametrize("mpi", MPIS)
def test_jobs_in_one_dated_folder_stay_apart_and_in_order(mpi, program, tmp_path):
    settings = {**FILES, "IPM_LOGDIR": "logs", "IPM_LOG_BY_DATE": "yes"}
    run_job([program("first_call", mpi), "collective"], tmp_path, 2, mpi, settings)
    for part in tmp_path.rglob("*.spool"):
        os.utime(part, (1e9, 1e9))
    run_job([program("first_call", mpi), "wildcard"], tmp_path, 2, mpi, settings)
    cookies = run([RECOVER, "--list", "logs"], tmp_path).stdout.split()
    sends = [
        [counts(task)["MPI_Send"] for task in recover("--job", cookie, tmp_path / "logs")[0].iter("task")]
        for cookie in cookies
    ]
    assert sends == [[0, 0], [1, 1]]


@pytest.mark.parametrize(("log", "parts", "has_rows"), [("none", 0, False), ("terse", 2, False), ("full", 2, True)])
def test_the_settings_hold_as_for_a_profile(log, parts, has_rows, program, tmp_path):
    settings = {**FILES, "IPM_LOG": log, "IPM_OUTFILE": "out/job.xml", "IPM_REPORT": "none"}
    job = run_job([program("first_call"), "collective"], tmp_path, env=settings)
    assert (job.returncode, job.stderr, len(list(tmp_path.glob("out/*.parts/*")))) == (0, "", parts)
    assert (parts and recover(tmp_path / "out")[0].find(".//hent") is not None) == has_rows


def test_a_folder_that_takes_no_part_is_named_once(program, tmp_path):
    (tmp_path / "file").touch()
    job = run_job([program("first_call"), "collective"], tmp_path, 3, env={**FILES, "IPM_LOGDIR": "file/logs"})
    assert sum("cannot write" in line for line in warnings(job)) == 1
    assert ranks_in(recover(tmp_path)[0]) == [0, 1, 2]
