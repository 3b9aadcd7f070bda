"""The ring in each language gives the same profile."""

import shutil
import sys

import pytest
from job_facts import flops, mpi_calls, tasks
from mpi_jobs import BUILD, ROOT, only_profile, run_job


def check_ring(job, folder):
    assert job.returncode == 0, job.stderr
    assert "sum 3\n" in job.stdout
    ranks = tasks(only_profile(folder)).values()
    assert [mpi_calls(task, "ring")["MPI_Sendrecv_replace"] for task in ranks] == [(2, 16)] * 2
    return ranks


@pytest.mark.parametrize("language", ["c", "cpp", "fortran"])
def test_a_relinked_ring_needs_no_preload_even_after_the_build_moves(tmp_path, language):
    shutil.copytree(BUILD / "lib", tmp_path / "lib")
    (tmp_path / "bin").mkdir()
    ring = shutil.copy(BUILD / "bin" / f"ring-{language}", tmp_path / "bin")
    ranks = check_ring(run_job(ring, tmp_path, preload=None), tmp_path)
    assert [flops(task, "ring") for task in ranks] == [2, 2]


def test_the_python_ring(tmp_path):
    ring = [sys.executable, ROOT / "examples" / "ring" / "ring.py"]
    check_ring(run_job(ring, tmp_path, mpi="openmpi", env={"PYTHONPATH": ROOT / "report"}), tmp_path)
