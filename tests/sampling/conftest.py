import functools

import pytest
from mpi_jobs import compile_program
from sampling.trees import PROGRAMS


@pytest.fixture(scope="session")
def sampled_program(tmp_path_factory):
    @functools.cache
    def build(name, *flags):
        flags = ["-D_GNU_SOURCE", "-pthread", "-ldl", *flags]
        return compile_program(PROGRAMS / f"{name}.c", tmp_path_factory.mktemp(name), flags=flags)

    return build
