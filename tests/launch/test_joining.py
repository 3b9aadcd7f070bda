"""The parts that ranks leave with IPM_MERGE=files, as `ipm run`, `ipm recover` and `ipm workload add` join them."""

import os
import shutil
import time

import pytest
from centre.test_workload import sql, workload
from job_facts import tasks
from launch.test_run import ipm_run
from mpi_jobs import IPM, MPIS, compile_program, launcher, only_profile, run, run_job
from ring_job import RING, check_ring


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    return compile_program(RING, tmp_path_factory.mktemp("ring"))


@pytest.fixture(scope="module")
def left_by_a_job(ring, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    assert run_job(ring, folder, env={"IPM_MERGE": "files"}).returncode == 0
    (parts,) = folder.glob("*.parts")
    return parts


@pytest.fixture
def parts(left_by_a_job, tmp_path):
    return shutil.copytree(left_by_a_job, tmp_path / "logs/2025/03/01" / left_by_a_job.name)


def take_away_rank_1(parts, folder):
    (part,) = parts.glob("*.1.spool")
    folder.mkdir(parents=True)
    return part.rename(folder / part.name)


def add(folder):
    return workload("add", folder / "store", folder / "logs")


def stored(folder):
    return sql(folder / "store", "SELECT partial, recorded_ranks, absent FROM jobs")


@pytest.mark.parametrize("mpi", MPIS)
def test_run_joins_them_and_removes_them(mpi, tmp_path):
    job = ipm_run(tmp_path, "-o", "out", *launcher(2, mpi), compile_program(RING, tmp_path, mpi), IPM_MERGE="files")
    assert (job.returncode, job.stdout) == (0, "sum 1\n")
    check_ring(profile := only_profile(tmp_path))
    assert "partial" not in profile.read_text()
    assert sorted((tmp_path / "out").iterdir()) == [profile.with_suffix(".html"), profile]
    assert "joined the parts of 2 ranks" in job.stderr and "ipm recover" not in job.stderr


@pytest.mark.parametrize(
    ("settings", "place"),
    [
        ({"IPM_OUTFILE": "a/mine.xml"}, "a/mine.xml"),
        ({"IPM_LOGDIR": "a", "IPM_LOG_BY_DATE": "yes"}, "a/*/*/*/*.ipm.xml"),
    ],
)
def test_run_puts_the_profile_where_it_would_have_gone(settings, place, ring, tmp_path):
    ipm_run(tmp_path, *launcher(2), ring, IPM_MERGE="files", **settings)
    (profile,) = tmp_path.glob(place)
    check_ring(profile)
    assert not list(tmp_path.rglob("*.parts"))


def test_run_replaces_a_partial_profile_of_the_same_job(ring, tmp_path):
    script = '"$@" && mkdir one && cp *.parts/*.0.spool one && "$0" recover one -o first.ipm.xml'
    ipm_run(tmp_path, "sh", "-c", script, IPM, *launcher(2), ring, IPM_MERGE="files")
    assert only_profile(tmp_path).name == "first.ipm.xml"
    check_ring(only_profile(tmp_path))


def test_run_keeps_them_while_some_are_missing(ring, tmp_path):
    job = ipm_run(tmp_path, *launcher(1), ring, ":", "-n", "1", "env", "-u", "LD_PRELOAD", ring, IPM_MERGE="files")
    assert (job.returncode, job.stdout) == (0, "sum 1\n")
    assert list(tasks(only_profile(tmp_path))) == [0] and len(list(tmp_path.glob("*.parts/*"))) == 1
    assert "joined the parts of 1 of 2 ranks" in job.stderr and "did not finish" not in job.stderr
    assert "lacks the library" in job.stderr and "--gather" not in job.stderr


def test_run_leaves_another_jobs_parts_alone(ring, tmp_path):
    job = ipm_run(tmp_path, "env", "IPM_RUN_ID=another", *launcher(2), ring, IPM_MERGE="files")
    assert "no profile" in job.stderr and len(list(tmp_path.glob("*.parts/*"))) == 2


def test_run_names_a_rank_without_the_library(ring, tmp_path):
    job = ipm_run(tmp_path, *launcher(1), ring, ":", "-n", "1", "env", "-u", "LD_PRELOAD", ring)
    assert (job.returncode, job.stdout) == (0, "sum 1\n")
    assert "Rank 1 of 2: unprofiled" in job.stderr and "did not finish" not in job.stderr
    assert "load the library on every" in job.stderr and "--gather" not in job.stderr
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".html", ".xml"]


def test_recover_joins_them_and_never_makes_a_whole_profile_partial(parts, tmp_path):
    done = run([IPM, "recover", "logs"], tmp_path)
    assert done.returncode == 0 and done.stderr.startswith("Joined the parts of 2 ranks of ring into ")
    take_away_rank_1(parts, tmp_path / "away")
    done = run([IPM, "recover", parts], tmp_path)
    assert done.returncode == 2 and "holds more of this job" in done.stderr
    check_ring(only_profile(tmp_path))


def test_report_says_what_to_do_with_them(parts, tmp_path):
    assert "`ipm recover` joins its parts" in run([IPM, "report", parts], tmp_path).stderr


def test_the_store_takes_the_job_once_in_any_form(parts, tmp_path):
    take_away_rank_1(parts, tmp_path / "logs/2025/03/02" / parts.name)
    run([IPM, "recover", parts, "-o", "logs/partial.ipm.xml"], tmp_path)
    assert "The store holds 1 job" in add(tmp_path).stdout
    run([IPM, "recover", "logs", "-o", "logs/whole.ipm.xml"], tmp_path)
    assert "Added 0 jobs; 3 already in; 0 bad" in add(tmp_path).stdout
    assert stored(tmp_path) == [(False, 2, None)]


def test_the_store_waits_for_a_missing_part_but_not_for_ever(parts, tmp_path):
    late = take_away_rank_1(parts, tmp_path / "away")
    (first,) = parts.iterdir()
    first.touch()
    result = add(tmp_path)
    assert (result.exit_code, stored(tmp_path)) == (0, []) and "Left for later: 1 job" in result.stdout
    os.utime(first, (0, time.time() - 7200))
    add(tmp_path)
    assert stored(tmp_path) == [(True, 1, "Rank 1 of 2: missing.")]
    late.rename(parts / late.name)
    assert "a fuller profile replaced" in add(tmp_path).stdout
    assert stored(tmp_path) == [(False, 2, None)]


def test_the_store_names_a_damaged_part_and_takes_the_rest(parts, tmp_path):
    (part,) = parts.glob("*.1.spool")
    part.write_text("rubbish")
    assert f"rank 1 is left out: {part}" in add(tmp_path).stderr
    assert stored(tmp_path) == [(True, 1, "Rank 1 of 2: damaged.")]
