"""Backends are named after their mpi.h, and the one that suits the MPI best is loaded."""

import shutil
import subprocess

import pytest
from mpi_jobs import BUILD, LIBRARY, ROOT, compile_program, only_profile, run_job
from ring_job import RING, check_ring

ANCESTOR = {"MPICH_VERSION": '"3.4a2"'}
OPEN_MPI_6 = {"OPEN_MPI": 1, "OMPI_MAJOR_VERSION": 6, "OMPI_MINOR_VERSION": 0, "OMPI_RELEASE_VERSION": 0}


@pytest.mark.parametrize(
    ("macros", "name"),
    [
        (ANCESTOR, "mpich-3.4a2"),
        (ANCESTOR | {"I_MPI_VERSION": '"2021.19.0"'}, "mpich-intel-2021.19.0"),
        (ANCESTOR | {"CRAY_MPICH_VERSION": "8.1.29"}, "mpich-cray-8.1.29"),
        (OPEN_MPI_6 | {"MPI_ABI_VERSION": -1, "MPI_ABI_SUBVERSION": -1}, "openmpi-6.0.0"),
        ({"MPI_ABI_VERSION": 1, "MPI_ABI_SUBVERSION": 0}, "abi-1.0"),
    ],
)
def test_a_backends_name(macros, name, tmp_path, monkeypatch):
    (tmp_path / "mpi.h").write_text("".join(f"#define {macro} {value}\n" for macro, value in macros.items()))
    monkeypatch.setenv("CPATH", str(tmp_path))
    assert subprocess.check_output([ROOT / "libipm/backend-name", "cc"], text=True) == f"{name}\n"


@pytest.mark.parametrize(
    ("version", "backends", "chosen"),
    [
        ("Intel(R) MPI Library 2021.19", ["5.0.2", "cray-8.1", "intel-2021.9", "intel-2021.19"], "intel-2021.19"),
        ("MPI VERSION    : CRAY MPICH version 8.1.29", ["5.0.2", "cray-8.1", "intel-2021.19"], "cray-8.1"),
        (r"MPICH Version: 4.0\nMPICH CC: /opt/intel/bin/icx", ["4.0.2", "5.0.2", "intel-2021.19"], "5.0.2"),
        ("MPICH Version: 4.0", ["cray-8.1"], "cray-8.1"),
    ],
)
def test_a_vendors_mpi_gets_its_own_backend(version, backends, chosen, build, tmp_path):
    shutil.copy(LIBRARY, tmp_path)
    for name in backends:
        shutil.copy(next((BUILD / "lib").glob("libipm-mpich-*.so")), tmp_path / f"libipm-mpich-{name}.so")
    mpi = build("thin_mpi", "thin.so", "mpich", "-Wl,--no-as-needed", f'-DLIBRARY_VERSION="{version}"')
    program = compile_program(RING, tmp_path, flags=["-Wl,--no-as-needed", mpi])
    job = run_job(program, tmp_path, preload=tmp_path / "libipm.so", env={"LD_DEBUG": "files"})
    assert [name for name in backends if f"libipm-mpich-{name}.so" in job.stderr] == [chosen]
    check_ring(only_profile(tmp_path))
