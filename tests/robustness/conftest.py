import functools
import subprocess
from pathlib import Path

import pytest
from mpi_jobs import compile_program
from rough_jobs import NO_GRACE

PROGRAMS = Path(__file__).with_name("programs")
STRICT = ["-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror"]


@pytest.fixture(scope="session")
def shared_library(tmp_path_factory):
    @functools.cache
    def build(name):
        library = tmp_path_factory.mktemp(name) / f"lib{name}.so"
        subprocess.run(["cc", "-O1", *STRICT, "-shared", "-fPIC", PROGRAMS / f"{name}.c", "-o", library], check=True)
        return library

    return build


@pytest.fixture(scope="session")
def program(tmp_path_factory, shared_library):
    @functools.cache
    def build(name, mpi="mpich", *flags):
        # gcc takes MPICH's MPI_STATUSES_IGNORE for an array of no elements.
        flags = [*STRICT, "-Wno-stringop-overflow", "-pthread", *flags, shared_library("helper_library")]
        return compile_program(PROGRAMS / f"{name}.c", tmp_path_factory.mktemp(name), mpi, flags)

    return build


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    for name, value in NO_GRACE.items():
        monkeypatch.setenv(name, value)
