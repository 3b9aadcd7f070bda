"""MPMD, spawned worlds, and an MPI that has no backend."""

import os
import subprocess

import pytest
from job_facts import mpi_calls, tasks
from mpi_jobs import IPM, LIBRARY, MPIS, compile_program, launcher, only_profile, run
from ring_job import PROGRAMS, RING, check_ring


@pytest.mark.parametrize("mpi", MPIS)
def test_two_programs_in_one_world(mpi, tmp_path):
    first = compile_program(RING, tmp_path, mpi).rename(tmp_path / "first")
    second = compile_program(RING, tmp_path, mpi).rename(tmp_path / "second")
    job = run([IPM, "run", "--", *launcher(1, mpi), first, ":", "-n", "1", second], tmp_path)
    assert job.returncode == 0, job.stderr
    profile = only_profile(tmp_path)
    check_ring(profile)
    assert [task.find("cmdline").get("realpath") for task in tasks(profile).values()] == [str(first), str(second)]


@pytest.mark.parametrize("settings", [{}, {"IPM_OUTFILE": "named.ipm.xml"}])
def test_each_spawned_world_has_a_profile_and_a_page(settings, tmp_path):
    mpi = "openmpi"  # Debian's MPICH cannot spawn, with or without a profiler.
    program = compile_program(PROGRAMS / "spawn.c", tmp_path, mpi)
    job = run([IPM, "run", "-o", "out", "--", *launcher(1, mpi), program], tmp_path, {**os.environ, **settings})
    assert job.returncode == 0, job.stderr
    worlds = [mpi_calls(tasks(profile)[0]) for profile in (tmp_path / "out").glob("*.xml")]
    assert sorted((calls.get("MPI_Send", ()), calls.get("MPI_Recv", ())) for calls in worlds) == [
        ((), (1, 12)),
        ((1, 12), ()),
    ]
    assert len(list((tmp_path / "out").glob("*.html"))) == 2


def test_an_unserved_mpi_runs_unharmed_with_one_message(tmp_path):
    mpi = tmp_path / "libmpi.so.99"
    subprocess.run(["cc", "-shared", "-fPIC", PROGRAMS / "strange_mpi.c", "-o", mpi], check=True)
    subprocess.run(["cc", PROGRAMS / "strange_user.c", mpi, "-o", tmp_path / "user"], check=True)
    job = run(["env", f"LD_PRELOAD={LIBRARY}", "./user"], tmp_path)
    assert (job.returncode, job.stdout) == (0, "size 42\n")
    (message,) = job.stderr.splitlines()
    assert "libmpi.so.99" in message
    assert not list(tmp_path.glob("*.xml"))

    job = run([IPM, "run", "./user"], tmp_path)
    assert (job.returncode, job.stdout) == (0, "size 42\n")
    assert "no backend for this MPI" in job.stderr
