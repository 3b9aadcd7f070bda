"""Disks, folders and memory that are not there cost at most a warning."""

import os
import shutil
from pathlib import Path

import pytest
from mpi_jobs import LIBRARY, MPIS, job_command, only_profile, run, run_job
from rough_jobs import await_deaths, ranks_in, read_profile, recover, run_with_mounts, sent_to_self, totals, warnings

SIZES = 6000
SPOOL = {"IPM_SPOOL": "spool"}


def mount(folder, options):
    return f"mkdir -p {folder}; mount -t tmpfs -o {options} none {folder}"


def assert_whole(job, profile, ranks=2):
    assert job.returncode == 0, job.stdout + job.stderr
    assert ranks_in(profile) == list(range(ranks))
    assert [totals(task, "work", "MPI_Sendrecv") for task in profile.iter("task")] == [sent_to_self(SIZES)] * ranks


def assert_whole_profile(job, folder, ranks=2):
    profile = read_profile(only_profile(folder))
    assert profile.get("partial") is None and not list(Path(folder).rglob("*.draft"))
    assert_whole(job, profile, ranks)


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize(
    ("options", "warning"),
    [("size=4k", "2 of 2 ranks"), ("size=200k", "of 2 ranks"), ("size=300k", None), ("ro", "Read-only")],
)
def test_a_full_or_read_only_spool(options, warning, mpi, program, tmp_path):
    command = job_command([program("limits", mpi), "plain"], mpi=mpi, env=SPOOL)
    job = run_with_mounts(mount("spool", options), command, tmp_path, after="ls -A spool > left")
    assert_whole_profile(job, tmp_path)
    assert [warning in line for line in warnings(job)] == [True] * bool(warning)
    assert (tmp_path / "left").read_text() == ""


@pytest.mark.parametrize("grown_by", [0, 1 << 20], ids=["tmpfs", "where a failed allocation lengthens the file"])
def test_a_spool_that_filled_up_keeps_its_earlier_rows(grown_by, program, tmp_path):
    command = job_command([program("limits"), "killed"], ranks=1, env=SPOOL)
    run_with_mounts(mount("spool", "size=200k"), command, tmp_path, after="cp -r spool kept")
    (file,) = (tmp_path / "kept").iterdir()
    os.truncate(file, file.stat().st_size + grown_by)
    profile, _ = recover(tmp_path / "kept")
    kept, size = totals(profile, "work", "MPI_Sendrecv")
    assert 1000 < kept < SIZES and (kept, size) == sent_to_self(kept)
    assert profile.find("task/lost[@what='spool']") is not None


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize(("options", "cause"), [("size=1200k", "No space left"), ("ro", "Read-only")])
def test_the_profile_falls_back_to_the_start_folder(options, cause, mpi, program, tmp_path):
    command = job_command([program("limits", mpi), "plain"], mpi=mpi, env={"IPM_LOGDIR": "logs"})
    job = run_with_mounts(mount("logs", options), command, tmp_path, after="ls -A logs > left")
    assert_whole_profile(job, tmp_path)
    (warning,) = warnings(job)
    assert cause in warning and str(only_profile(tmp_path)) in warning
    assert (tmp_path / "left").read_text() == ""


def test_from_a_full_start_folder_it_falls_back_to_the_temporary_one(program, tmp_path):
    command = job_command([program("limits"), "plain"])
    job = run_with_mounts(mount("start", "size=64k") + "; cd start", command, tmp_path)
    assert_whole_profile(job, os.environ["TMPDIR"])
    assert len(warnings(job)) == 1


def test_with_nowhere_to_write_the_spool_stays(program, tmp_path):
    command = job_command([program("limits"), "plain"], env={"IPM_SPOOL": tmp_path / "spool", "TMPDIR": "/proc"})
    job = run_with_mounts(mount("start", "size=64k") + "; cd start", command, tmp_path)
    (warning,) = warnings(job)
    assert "ipm recover" in warning
    assert_whole(job, recover(tmp_path / "spool")[0])


def test_missing_folders_are_made_and_impossible_ones_named(program, tmp_path):
    command = [program("limits"), "plain"]
    job = run_job(command, tmp_path, env={"IPM_LOGDIR": "a/b c/d", "IPM_SPOOL": "e/f"})
    assert_whole_profile(job, tmp_path / "a" / "b c" / "d")
    assert not warnings(job)

    shutil.rmtree(tmp_path / "a")
    (tmp_path / "a").touch()
    job = run_job(command, tmp_path, env={"IPM_LOGDIR": "a/logs", "IPM_SPOOL": "a/spool"})
    assert_whole_profile(job, tmp_path)
    assert ["Not a directory" in warning for warning in warnings(job)] == [True, True]


def test_folders_that_are_removed_during_the_run(program, tmp_path):
    (tmp_path / "logs").mkdir()
    job = run_job([program("limits"), "loses_its_folders"], tmp_path, env={"IPM_LOGDIR": "logs", **SPOOL})
    assert_whole_profile(job, tmp_path / "logs")


@pytest.mark.parametrize("mpi", MPIS)
def test_a_limit_on_file_size_brings_no_signal(mpi, program, tmp_path):
    job = run_job([program("limits", mpi), "small_files"], tmp_path, mpi=mpi, env=SPOOL)
    (warning,) = warnings(job)
    assert job.returncode == 0 and "File too large" in warning
    assert not list(tmp_path.glob("*.xml")) and not list(tmp_path.glob(".*"))
    await_deaths(tmp_path / "spool")
    assert ranks_in(recover(tmp_path / "spool")[0]) == [0, 1]


@pytest.mark.parametrize("settings", [{}, SPOOL], ids=["memory", "spool"])
def test_a_rank_that_has_used_up_its_address_space(settings, program, tmp_path):
    job = run_job([program("limits"), "no_more_address_space"], tmp_path, ranks=1, env=settings)
    assert_whole_profile(job, tmp_path, ranks=1)


def run_with_one_rank_short(command, folder, rank, wrapper, mpi="mpich", **options):
    script = f'if [ "$PMI_RANK$PMIX_RANK" = {rank} ]; then {wrapper}; fi; exec "$@"'
    return run(job_command(["sh", "-c", script, "sh", *command], mpi=mpi, **options), folder)


@pytest.mark.parametrize("mpi", MPIS)
def test_one_rank_without_address_space_for_its_table(mpi, program, tmp_path):
    """The largest table takes a gigabyte of addresses. A rank that gave up would leave the other waiting for it."""
    settings = {"IPM_TABLE_ROWS": 1 << 24, **SPOOL}
    job = run_with_one_rank_short([program("limits", mpi), "plain"], tmp_path, 1, "ulimit -v 900000", mpi, env=settings)
    assert_whole_profile(job, tmp_path)


@pytest.mark.parametrize("rank", [0, 1])
def test_every_allocation_may_fail(rank, program, shared_library, tmp_path):
    preload = f"{LIBRARY}:{shared_library('stingy')}"
    settings = {"UCX_MEM_EVENTS": "no", **SPOOL}  # or UCX, under MPICH, would stand in for every caller of mmap
    for granted in range(100):
        folder = tmp_path / str(granted)
        folder.mkdir()
        command = [program("limits"), "allocates"]
        job = run_with_one_rank_short(command, folder, rank, f"export GRANTED={granted}", preload=preload, env=settings)
        assert_whole_profile(job, folder)
        if not (folder / "refused").exists():
            break
    assert 5 < granted < 99
