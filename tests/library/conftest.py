import functools
from pathlib import Path

import pytest
from mpi_jobs import LIBRARY, compile_program, run_job


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    @functools.cache
    def build(name, mpi, *flags):
        source = Path(__file__).parent / "programs" / name
        return compile_program(source, tmp_path_factory.mktemp(source.stem), mpi, flags)

    return build


@pytest.fixture
def take_steps(built, tmp_path):
    """Runs programs/steps.c on two ranks, with the settings given as keywords."""

    def run(steps="init bcast bcast finalize", mpi="mpich", preload=LIBRARY, **env):
        job = run_job([built("steps.c", mpi, "-O0"), *steps.split()], tmp_path, mpi=mpi, env=env, preload=preload)
        assert job.returncode == 0, job.stderr
        return job

    return run
