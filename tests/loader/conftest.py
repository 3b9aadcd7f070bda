import functools
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Builds programs/SOURCE.c as `name`, which is a library if it ends in .so. Without `mpi`, it is linked to none."""

    @functools.cache
    def compiled(source, name, mpi=None, *flags):
        output = tmp_path_factory.mktemp(source) / name
        kind = ["-shared", "-fPIC"] if name.endswith(".so") else []
        command = [f"mpicc.{mpi}" if mpi else "cc", "-O1", "-g", "-D_GNU_SOURCE", "-pthread", *kind]
        subprocess.run([*command, PROGRAMS / f"{source}.c", *flags, "-ldl", "-o", output], check=True)
        return output

    return compiled
