"""The same ring in each language, preloaded and relinked."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from job_facts import flops, mpi_calls, tasks
from mpi_jobs import BUILD, LIBRARY, MPIS, compile_program, only_profile, profile_job, run, run_job
from ring_job import LAPS, PROGRAMS, RING, check_ring

RELINK = [f"-L{BUILD / 'lib'}", f"-Wl,-rpath,{BUILD / 'lib'}", "-lipm"]
BOTH_LIBRARIES = f"{LIBRARY.with_name('libipmf.so')}:{LIBRARY}"


@pytest.mark.parametrize("mpi", MPIS)
def test_preloaded_and_relinked_count_alike(mpi, tmp_path):
    for way, flags, options in (("preloaded", [], {}), ("relinked", RELINK, {"preload": None}), ("both", RELINK, {})):
        (folder := tmp_path / way).mkdir()
        check_ring(profile_job(compile_program(RING, folder, mpi, flags), folder, mpi=mpi, **options))


def test_pkg_config_flags_link_even_before_the_sources(tmp_path):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(BUILD / "lib" / "pkgconfig")}
    flags = shlex.split(
        subprocess.check_output(["pkg-config", "--cflags", "--libs", "ipm"], env=environment, text=True)
    )
    subprocess.run(["mpicc.mpich", *flags, RING, "-o", tmp_path / "ring"], check=True)
    check_ring(profile_job(tmp_path / "ring", tmp_path, preload=None))


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("binding", ["MPIF_H", "USE_MPI", "USE_MPI_F08"])
def test_relinked_fortran_with_the_module(binding, mpi, tmp_path):
    program = compile_program(PROGRAMS / "ring.f90", tmp_path, mpi, ["-cpp", f"-D{binding}", *RELINK])
    profile = profile_job(program, tmp_path, mpi=mpi, preload=None)
    check_ring(profile)
    assert mpi_calls(tasks(profile)[1], "laps") == LAPS
    assert flops(tasks(profile)[1], "laps") == 1000


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("style", ["-fno-underscoring", "-fsecond-underscore"])
def test_other_spellings_of_fortran_names(style, mpi, tmp_path):
    (module := tmp_path / "module").mkdir()
    program = compile_program(PROGRAMS / "ring.f90", module, mpi, ["-cpp", "-DMPIF_H", style, *RELINK])
    task = tasks(profile_job(program, module, mpi=mpi, preload=None))[1]
    assert (mpi_calls(task, "laps"), flops(task, "laps")) == (LAPS, 1000)

    (preloaded := tmp_path / "preloaded").mkdir()
    program = compile_program(PROGRAMS / "plain.f90", preloaded, mpi, ["-cpp", style, "-DWITH_REGION"])
    assert mpi_calls(tasks(profile_job(program, preloaded, mpi=mpi))[1], "solve") == {"MPI_Barrier": (1, 0)}

    (relinked := tmp_path / "relinked").mkdir()
    program = compile_program(PROGRAMS / "plain.f90", relinked, mpi, ["-cpp", style, "-Wl,--as-needed", *RELINK])
    assert mpi_calls(tasks(profile_job(program, relinked, mpi=mpi, preload=None))[1])["MPI_Barrier"] == (1, 0)


def test_fortran_names_in_capitals(tmp_path):
    """gfortran has no such style, so a C program stands in."""
    program = compile_program(PROGRAMS / "capitals.c", tmp_path, flags=[*RELINK, "-lmpichfort"])
    task = tasks(profile_job(program, tmp_path, preload=None))[1]
    assert (mpi_calls(task, "inner"), flops(task, "inner")) == ({"MPI_Barrier": (1, 0)}, 5)
    assert task.find(".//region[@label='outer']/regions/region[@label='inner']") is not None


def test_the_link_line_and_the_preload_of_ipm_2(tmp_path):
    for way, flags, preload in (
        ("relinked", [*RELINK[:2], "-lipmf", "-lipm"], None),
        ("preloaded", [], BOTH_LIBRARIES),
    ):
        (folder := tmp_path / way).mkdir()
        job = run_job(compile_program(PROGRAMS / "plain.f90", folder, flags=["-cpp", *flags]), folder, preload=preload)
        assert job.returncode == 0 and "ld.so" not in job.stderr
        assert mpi_calls(tasks(only_profile(folder))[1])["MPI_Barrier"] == (1, 0)


@pytest.mark.parametrize("mpi", MPIS)
def test_python_regions(mpi, tmp_path):
    settings = {}
    if mpi == "mpich":  # mpi4py's wheel looks for a name that Debian does not give MPICH.
        for name in ("libmpi.so", "libmpi.so.12"):
            (tmp_path / name).symlink_to(next(Path("/usr/lib").glob("*/libmpich.so.12")))
        settings["LD_LIBRARY_PATH"] = tmp_path
    profile = profile_job([sys.executable, PROGRAMS / "ring.py"], tmp_path, mpi=mpi, env=settings)
    check_ring(profile, only_these=False)
    task = tasks(profile)[0]
    assert LAPS.items() <= mpi_calls(task, "laps").items()
    assert flops(task, "laps") == 1000
    assert task.find(".//region[@label='outer']//region[@label='Σ']/func[@name='MPI_Allreduce']") is not None


def test_python_regions_do_nothing_without_the_library(tmp_path):
    script = """
import sys, ipm
with ipm.region("solve"):
    ipm.add_flops(1e9)
print(ipm.region("twice")(lambda x: 2 * x)(21), sorted({"numpy", "lxml", "click", "rich"} & set(sys.modules)))
with ipm.region("solve"):
    raise KeyError("passes through")
"""
    job = run([sys.executable, "-c", script], tmp_path)
    assert job.stdout == "42 []\n"
    assert job.stderr.endswith("KeyError: 'passes through'\n")
    assert not list(tmp_path.iterdir())


def test_a_region_needs_a_name():
    from ipm import region

    with pytest.raises(TypeError, match="needs a name"):
        region(print)
