"""Sites name the user's own line, or no line at all."""

import os
import shutil
import subprocess
from pathlib import Path

import ipm
import pytest
from ipm.readers import read_profile
from ipm.views.html.job_data import page_data
from mpi_jobs import MPIS, compile_program, profile_job

PROGRAMS = Path(__file__).parent / "programs"


def line_of(source, mark):
    return next(at for at, line in enumerate((PROGRAMS / source).read_text().split("\n"), 1) if f"at: {mark}" in line)


def sites_of(profile):

    return {site["call"]: site for site in ipm.load(profile).sites}


def place(site):
    return site["function"], site["file"] and Path(site["file"]).name, site["line"]


def profile_c(folder, flags=(), library="libown.so", strip=()):
    flags_of_library = ["-g", "-O1", "-fPIC", "-shared", "-fno-toplevel-reorder"]
    subprocess.run(["mpicc.mpich", *flags_of_library, PROGRAMS / "lines_library.c", "-o", folder / library], check=True)
    program = compile_program(PROGRAMS / "lines.c", folder, flags=[folder / library, *flags])
    for name in strip:
        subprocess.run(["strip", folder / name], check=True)
    return profile_job(program, folder, ranks=1, env={"IPM_STACK_DEPTH": 1})


@pytest.mark.parametrize("flags", [["-fPIE", "-pie"], ["-fno-PIE", "-no-pie"], ["-O2", "-Wl,--build-id=none"]])
def test_c_in_a_program_and_a_library(tmp_path, flags):
    folder = tmp_path / "a b:é"
    folder.mkdir()
    sites = sites_of(profile_c(folder, flags))
    assert place(sites["MPI_Barrier"]) == ("inlined", "lines.c", line_of("lines.c", "barrier"))
    assert place(sites["MPI_Bcast"]) == ("exchange", "lines_library.c", line_of("lines_library.c", "bcast"))
    assert sites["MPI_Bcast"]["caller"] == f"lines.c:{line_of('lines.c', 'exchange')} (main)"


@pytest.mark.parametrize(("library", "strip"), [("libscalapack.so", []), ("libown.so", ["libown.so"])])
def test_a_system_or_stripped_library_is_seen_through(tmp_path, library, strip):
    site = sites_of(profile_c(tmp_path, library=library, strip=strip))["MPI_Bcast"]
    assert (*place(site), site["routines"]) == ("main", "lines.c", line_of("lines.c", "exchange"), "exchange")


def test_stripped_code_gets_no_line_and_no_borrowed_name(tmp_path):
    sites = sites_of(profile_c(tmp_path, strip=["lines", "libown.so"]))
    assert place(sites["MPI_Bcast"]) == ("exchange", None, None)
    assert place(sites["MPI_Allreduce"]) == place(sites["MPI_Barrier"]) == (None, None, None)
    assert sites["MPI_Allreduce"]["module"] == str(tmp_path / "libown.so")


@pytest.mark.parametrize("flags", [["-Wl,--build-id"], ["-Wl,--build-id=none"]])
def test_a_rebuilt_or_removed_program_gets_no_line(tmp_path, flags):
    profile = profile_c(tmp_path, flags)
    (tmp_path / "lines.c").write_text("\n" + (PROGRAMS / "lines.c").read_text())
    program = compile_program(tmp_path / "lines.c", tmp_path, flags=[tmp_path / "libown.so", *flags])
    for change in (Path.touch, Path.unlink):
        change(program)
        barriers = [site for site in ipm.load(profile).sites if site["call"] == "MPI_Barrier"]
        assert {(*place(site), site["module"]) for site in barriers} == {(None, None, None, str(program))}


def test_a_copy_of_the_same_build_keeps_its_lines_but_binutils_are_optional(tmp_path, monkeypatch):
    profile = profile_c(tmp_path, ["-Wl,--build-id"])
    os.utime(tmp_path / "lines", (0, 0))
    assert sites_of(profile)["MPI_Barrier"]["line"] == line_of("lines.c", "barrier")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not shutil.which("addr2line")
    assert {site["line"] for site in ipm.load(profile).sites} == {None}


def test_cpp_is_demangled_and_skips_the_standard_library(tmp_path):
    sites = sites_of(profile_job(compile_program(PROGRAMS / "lines.cpp", tmp_path), tmp_path, ranks=1))
    assert place(sites["MPI_Bcast"]) == (
        "grid::Halo<double>::swap(double&)",
        "lines.cpp",
        line_of("lines.cpp", "bcast"),
    )
    assert place(sites["MPI_Barrier"]) == ("main", "lines.cpp", line_of("lines.cpp", "for_each"))


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("binding", ["include 'mpif.h'", "use mpi", "use mpi_f08"])
def test_fortran_names_the_users_line_not_the_binding(tmp_path, mpi, binding):
    source = tmp_path / "lines.f90"
    source.write_text((PROGRAMS / "lines.f90").read_text().replace(f"!{binding.split()[0]}", binding))
    sites = sites_of(profile_job(compile_program(source, tmp_path, mpi, ["-O0"]), tmp_path, ranks=1, mpi=mpi))
    assert place(sites["MPI_Allreduce"]) == ("solver::total", "lines.f90", line_of("lines.f90", "allreduce"))
    assert place(sites["MPI_Barrier"]) == ("meet", "lines.f90", line_of("lines.f90", "barrier"))


def test_every_view_tells_a_helpers_callers_apart(tmp_path, command):
    program = compile_program(PROGRAMS / "helper.c", tmp_path, flags=["-O0"])
    profile = profile_job(program, tmp_path, ranks=1, env={"IPM_STACK_DEPTH": 3})

    def frame(mark, function):
        return f"helper.c:{line_of('helper.c', mark)} ({function})"

    helper = frame("allreduce", "total")
    callers = {
        100: f"{frame('often', 'often')} < {frame('first', 'main')}",
        7: f"{frame('seldom', 'seldom')} < {frame('second', 'main')}",
    }
    exported = [site for site in ipm.load(profile).sites if site["stack"]]
    lines = command("report", profile, "--full").stdout.partition("Site, all ranks")[2].splitlines()[1:]
    page = page_data(read_profile(profile), None, None, set())["views"][0]["calls"]["sites"]["columns"]

    rows = [(site["call"], site["count"]) for site in exported]
    assert ("MPI_Barrier", 2) in rows, "two addresses on one line are one site"
    assert [(line.split()[0], int(line.split()[1])) for line in lines] == rows
    assert list(zip(page["call"], page["count"], strict=True)) == rows
    for count, caller in callers.items():
        at = rows.index(("MPI_Allreduce", count))
        assert exported[at]["stack"] == f"{helper} < {caller}"
        assert lines[at].endswith(f"{helper}, called from {caller}")
        assert (page["place"][at], page["caller"][at]) == (helper, caller)


@pytest.mark.parametrize("debug", ["-g", "-g0"])
def test_the_coarray_library_is_seen_through_though_it_is_linked_statically(tmp_path, debug):
    subprocess.run(["mpicc.mpich", debug, "-c", PROGRAMS / "coarray_library.c"], cwd=tmp_path, check=True)
    program = compile_program(PROGRAMS / "coarrays.f90", tmp_path, flags=["-O0", "-fcoarray=lib", "coarray_library.o"])
    site = sites_of(profile_job(program, tmp_path, ranks=1))["MPI_Barrier"]
    assert place(site)[1:] == ("coarrays.f90", line_of("coarrays.f90", "sync"))
    assert site["routines"] == "_gfortran_caf_sync_all > meet"
