"""The merge over real MPI. Rank 0 has at most 32 children, so in a job of 40 some tasks pass through another rank."""

import re

from mpi_jobs import LIBRARY, ROOT, compile_program, job_command, only_profile, run_job
from rough_jobs import ranks_in, read_profile, recover, run_with_mounts, sent_to_self, totals, warnings


def test_two_levels_deliver_every_task_in_order_also_when_asked_again(program, tmp_path):
    settings = {"IPM_LOGDIR": "small", "IPM_SPOOL": "spool", "IPM_REPORT": "full", "IPM_TABLE_ROWS": 1600}
    command = job_command([program("limits", "openmpi"), "plain"], ranks=40, mpi="openmpi", env=settings)
    job = run_with_mounts("mkdir small; mount -t tmpfs -o size=1m none small", command, tmp_path)
    assert job.returncode == 0 and len(warnings(job)) == 1, job.stderr
    assert only_profile(tmp_path).stat().st_size > 40 * 2 * 65536, "each task takes several chunks"
    profile = read_profile(only_profile(tmp_path))
    assert ranks_in(profile) == list(range(40)) and profile.get("partial") is None
    count, size = sent_to_self(6000)
    for rank, task in enumerate(profile.iter("task")):
        assert totals(task, "work", "MPI_Sendrecv") == (count, size)
        assert [int(sent.get("orank")) for sent in task.iter("sent")] == [rank]
    assert re.search(rf"MPI_Sendrecv .* {40 * count} +{40 * size}\n", job.stderr)
    assert not list(tmp_path.glob("spool/*"))


def test_a_failed_clean_up_callback_ends_the_job_as_it_would_a_bare_one(tmp_path):
    program = compile_program(ROOT / "tests/library/cases/rough_failing_clean_up.c", tmp_path)
    bare, profiled = (run_job([program, "all"], tmp_path, ranks=1, preload=preload) for preload in (None, LIBRARY))
    assert bare.stdout == profiled.stdout == "ended with an error\n" and only_profile(tmp_path)


def test_a_failed_receive_leaves_the_spools_and_no_broken_profile(program, tmp_path):
    failing = program("failing_receive", "mpich", "-shared", "-fPIC")
    settings = {"IPM_SPOOL": "spool"}
    job = run_job([program("limits"), "plain"], tmp_path, env=settings, preload=f"{LIBRARY}:{failing}")
    (warning,) = warnings(job)
    assert job.returncode == 0 and "a message between the ranks failed" in warning and "ipm recover" in warning
    assert [path.name for path in tmp_path.iterdir()] == ["spool"]
    tasks = recover(tmp_path / "spool")[0].iter("task")
    assert [totals(task, "work", "MPI_Sendrecv") for task in tasks] == [sent_to_self(6000)] * 2
