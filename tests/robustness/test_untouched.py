"""The program's own state is as it would be without the profiler."""

import os
import re
import subprocess

import pytest
from mpi_jobs import HANG_S, LIBRARY, MPIS, only_profile, run_job
from rough_jobs import counts, read_profile

SPOOL = {"IPM_SPOOL": "spool"}


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize(("scenario", "status", "lines"), [("state", 7, 12), ("errors", 0, 17)])
def test_signals_descriptors_errno_and_status(scenario, status, lines, mpi, program, tmp_path):
    command = [program("untouched", mpi), scenario]
    bare = run_job(command, tmp_path, ranks=1, mpi=mpi, preload=None)
    profiled = run_job(command, tmp_path, ranks=1, mpi=mpi, env=SPOOL)
    assert profiled.stdout.splitlines() == bare.stdout.splitlines() and len(bare.stdout.splitlines()) == lines
    assert profiled.returncode == bare.returncode == status
    assert counts(read_profile(only_profile(tmp_path)))["MPI_Sendrecv"] == 5000


@pytest.mark.parametrize("how", ["reused_before_init", "reused_after_init", "reused_for_a_pipe", "closed"])
def test_nothing_is_said_into_the_programs_files(how, program, tmp_path):
    job = run_job([program("untouched"), f"stderr_{how}"], tmp_path, ranks=1, env={"IPM_LOG": "a bad value"})
    assert job.returncode == 0, job.stdout
    assert [path.read_text() for path in tmp_path.glob("data.*")] == ["mine"] * how.endswith("init")
    read_profile(only_profile(tmp_path))


def test_a_banner_that_no_one_reads_brings_no_signal(program, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    environment = {**os.environ, "LD_PRELOAD": str(LIBRARY)}
    job = subprocess.run([program("limits"), "plain"], cwd=tmp_path, env=environment, stderr=writer, timeout=HANG_S)
    os.close(writer)
    assert job.returncode == 0
    read_profile(only_profile(tmp_path))


def test_a_program_built_with_asan_still_starts(program, tmp_path):
    command = [
        "setarch",
        "-R",
        "env",
        f"LD_PRELOAD={LIBRARY}",
        program("limits", "mpich", "-fsanitize=address"),
        "plain",
    ]
    job = run_job(command, tmp_path, ranks=1, env={"ASAN_OPTIONS": "detect_leaks=0"}, preload=None)
    assert job.returncode == 0, job.stderr
    assert counts(read_profile(only_profile(tmp_path)))["MPI_Sendrecv"] == 6000


def test_a_decimal_comma_stays_the_programs(program, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    job = run_job([program("untouched"), "decimal_comma"], tmp_path, ranks=1, env={"LOCPATH": tmp_path})
    assert job.stdout == "0,5\n"
    assert float(read_profile(only_profile(tmp_path)).find("task/perf").get("wtime")) > 0
    assert re.search(r"wallclock : \d+\.\d+ s", job.stderr)
