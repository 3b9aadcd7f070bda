import functools
import time
from pathlib import Path

import pytest
from mpi_jobs import HANG_S, compile_program, kill_job, start


@pytest.fixture(scope="session")
def trouble(tmp_path_factory):
    """The path of trouble.c's program for an MPI."""
    source = Path(__file__).with_name("trouble.c")
    return functools.cache(lambda mpi="mpich": compile_program(source, tmp_path_factory.mktemp(mpi), mpi))


@pytest.fixture
def started(tmp_path):
    """Starts a command in tmp_path and returns once it has made the files `ready`. Kills it after the test."""
    jobs = []

    def start_and_wait(command, env=None, ready=("ready.0", "ready.1")):
        jobs.append(job := start(command, tmp_path, env))
        deadline = time.monotonic() + HANG_S
        while not all((tmp_path / name).exists() for name in ready):
            assert job.poll() is None and time.monotonic() < deadline, "the job did not get going"
            time.sleep(0.02)
        return job

    yield start_and_wait
    for job in jobs:
        if job.poll() is None:
            kill_job(job)
        job.communicate()
