"""Real applications pass their own checks under the profiler, and every byte sent is recorded as received."""

import os
import re
from pathlib import Path

import pytest
from job_facts import mpi_calls, tasks, traffic
from mpi_jobs import IPM, LIBRARY, launcher, only_profile, run, run_job

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# One value a line; the drivers ignore the rest of it. Two block sizes on a 1x2 and a 2x1 grid make four tests.
# The last turns condition estimates off: pdlacon reads an uninitialised variable, and hangs on some CPUs.
SOLVES = ["2", "8 32", "1", "3", "1", "3", "2", "1 2", "2 1", "3.0", "F"]
SCALAPACK_INPUTS = {
    "xdlu": ("LU.dat", ["'LU'", "'MPI'", "'LU.out'", "6", "1", "200", "200", *SOLVES]),
    "xdllt": ("LLT.dat", ["'LLt'", "'MPI'", "'LLT.out'", "6", "'U'", "1", "200", *SOLVES]),
}


def balanced_traffic(profile):
    sent = traffic(profile, "sent")
    assert sent == traffic(profile, "received")
    assert sent[0, 1][1] > 0 and sent[1, 0][1] > 0
    return sent


@pytest.mark.parametrize("driver", SCALAPACK_INPUTS)
def test_scalapack_by_preload_and_by_ipm_run(driver, tmp_path):
    program = next(Path("/usr/lib").glob(f"*/scalapack/mpich-tests/{driver}"))
    name, lines = SCALAPACK_INPUTS[driver]
    (tmp_path / name).write_text("\n".join(lines) + "\n")
    preloaded = run_job(program, tmp_path, env={**ONE_THREAD, "IPM_LOGDIR": "preloaded"})
    by_run = run([IPM, "run", "-o", "run", "--", *launcher(2), program], tmp_path, {**os.environ, **ONE_THREAD})
    for job in (preloaded, by_run):
        assert job.returncode == 0, job.stderr
        assert re.search(r"\b4 tests completed and passed residual checks", job.stdout), job.stdout
    assert balanced_traffic(only_profile(tmp_path / "preloaded")) == balanced_traffic(only_profile(tmp_path / "run"))
    (page,) = (tmp_path / "run").glob("*.html")
    assert str(page) in by_run.stderr.splitlines()[-1]


def test_lammps_melt_gives_the_same_thermodynamics(tmp_path):
    def thermodynamics(preload):
        command = ["lmp", "-in", "/usr/share/lammps/examples/melt/in.melt", "-log", "none"]
        job = run_job(command, tmp_path, mpi="openmpi", env=ONE_THREAD, preload=preload)
        assert job.returncode == 0, job.stderr
        return re.search(r"^Step .*?(?=^Loop time)", job.stdout, re.M | re.S)[0].splitlines()

    profiled = thermodynamics(LIBRARY)
    assert len(profiled) == 7
    assert profiled == thermodynamics(None)
    balanced_traffic(only_profile(tmp_path))


def test_hpc_challenge(tmp_path):
    # HPL's parameters in their order, for N = 400 on a 1x2 grid; then no further sizes for PTRANS.
    values = "title title out 8 1 400 1 40 0 1 1 2 16.0 1 2 1 4 1 2 1 1 1 1 1 1 2 64 0 0 1 8 # 0 0 0 0"
    (tmp_path / "hpccinf.txt").write_text(values.replace(" ", "\n") + "\n")
    job = run_job("hpcc", tmp_path, mpi="openmpi", env=ONE_THREAD)
    assert job.returncode == 0, job.stderr
    results = (tmp_path / "hpccoutf.txt").read_text()
    assert "Success=1" in results
    assert "MPIRandomAccess_Errors=0" in results
    assert "FAILED" not in results
    profile = only_profile(tmp_path)
    balanced_traffic(profile)
    assert mpi_calls(tasks(profile)[0])["MPI_Cancel"][0] > 0
