import pytest
from mpi_jobs import compile_program
from recordings.jobs import USAGE_FLAGS, USAGE_SOURCE


@pytest.fixture(scope="session")
def usage(tmp_path_factory):
    """usage(mpi, runtime) is the program of known use, compiled once for each."""
    built = {}

    def program(mpi="mpich", runtime="libgomp"):
        if (mpi, runtime) not in built:
            flags = [*USAGE_FLAGS, *(["-cc=clang"] if runtime == "libomp" else [])]
            built[mpi, runtime] = compile_program(USAGE_SOURCE, tmp_path_factory.mktemp("usage"), mpi, flags)
        return built[mpi, runtime]

    return program
