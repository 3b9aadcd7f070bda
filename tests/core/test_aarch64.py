"""The whole library, cross-compiled and run by qemu-user against a stand-in MPI."""

import subprocess
from pathlib import Path

import pytest
from mpi_jobs import only_profile
from rough_jobs import RECOVER, SAMPLES_BY_FORMAT, read_profile, totals
from variant_builds import AARCH64, check

pytestmark = pytest.mark.slow  # It builds the library again.

PROGRAMS = Path(__file__).with_name("programs")


def test_trampolines_wrappers_and_profile(tmp_path):
    library = AARCH64.library()
    includes = [word for word in check(["mpicc.mpich", "-show"]).stdout.split() if word.startswith("-I")]
    mpi = AARCH64.compile(tmp_path / "liblone.so", *includes, "-shared", "-fPIC", PROGRAMS / "lone_mpi.c")
    program = AARCH64.compile(tmp_path / "user", *includes, PROGRAMS / "lone_user.c", mpi)
    check([*AARCH64.runner, "-E", f"LD_PRELOAD={library}", "-E", "IPM_SPOOL=spool", program], cwd=tmp_path)
    task = read_profile(only_profile(tmp_path)).find("task")
    assert (task.find("host").get("mach_name"), task.findtext("mpi_library")) == ("aarch64", "Lone MPI")
    assert totals(task, "exchange", "MPI_Sendrecv") == (5, 120) and totals(task, "exchange", "fprintf") == (1, 7)
    assert (tmp_path / "data").read_text() == "2.00 42"


@pytest.mark.parametrize("version", SAMPLES_BY_FORMAT)
def test_a_spool_of_x86_64_reads_the_same(version):
    recovered = subprocess.check_output([*AARCH64.runner, AARCH64.make("bin/ipm-recover"), SAMPLES_BY_FORMAT[version]])
    assert recovered == subprocess.check_output([RECOVER, SAMPLES_BY_FORMAT[version]])
