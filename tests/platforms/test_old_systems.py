"""The library as the oldest compiler and clang build it, for old releases of glibc and running on those.

The compiler, the C libraries and an MPICH that runs on them come from conda-forge, into build/variants/conda/.
"""

import functools
import platform
import shutil
from dataclasses import dataclass

import pytest
import skips
from library.known_answers import CASES, directives, run_and_check
from locks import locked
from mpi_jobs import compile_program, only_profile, run, run_job
from ring_job import PROGRAMS
from variant_builds import Variant, from_conda

pytestmark = [pytest.mark.slow, pytest.mark.skipif(platform.machine() != "x86_64", reason=skips.NOT_X86_64)]
TARGET = "x86_64-conda-linux-gnu"
TOOLS = [f"{compiler}_impl_linux-64=8.5" for compiler in ("gcc", "gxx", "gfortran")] + ["mpich=4.0"]


def tools():
    return from_conda("gcc-8.5", *TOOLS, "sysroot_linux-64=2.17")


@dataclass(frozen=True)
class System:
    compiler: str
    glibc: str
    optimisation: str

    def __str__(self):
        return f"{self.compiler}-glibc-{self.glibc}"

    @property
    def root(self):
        prefix = (
            tools() if self.glibc == "2.17" else from_conda(f"glibc-{self.glibc}", f"sysroot_linux-64={self.glibc}")
        )
        return prefix / TARGET / "sysroot"

    @functools.cache  # noqa: B019  The systems live as long as the tests.
    def library(self):
        """Any warning fails the build."""
        with locked(self.root):
            shutil.copy2("/usr/include/uthash.h", self.root / "usr" / "include")
            if not (self.root / "lib64" / "libgcc_s.so.1").exists():
                shutil.copy2(tools() / "lib" / "libgcc_s.so.1", self.root / "lib64")
        compiler = tools() / "bin" / f"{TARGET}-gcc" if self.compiler == "gcc" else self.compiler
        return Variant(str(self), compiler, f"{self.optimisation} -Werror --sysroot={self.root}").library()

    def put_on_path(self, folder, monkeypatch):
        """As the MPI `old`. Its programs name this system's loader, and find its libraries first."""
        libraries, mpi = self.root / "lib64", tools()
        linking = f"--dynamic-linker={libraries}/ld-linux-x86-64.so.2,--disable-new-dtags,-rpath,{libraries}"
        flags = f'--sysroot={self.root} -Wl,{linking} -I{mpi}/include -L{mpi}/lib "$@"'
        commands = {
            "mpicc": f"{TARGET}-gcc {flags} -lmpi",
            "mpicxx": f"{TARGET}-g++ {flags} -DMPICH_SKIP_MPICXX -lmpi",
            "mpifort": f"{TARGET}-gfortran {flags} -lmpifort -lmpi",
            "mpiexec": 'mpiexec "$@"',
        }
        for name, command in commands.items():
            (folder / f"{name}.old").write_text(f"#!/bin/sh\nexec {mpi}/bin/{command}\n")
            (folder / f"{name}.old").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=":")


OLDEST, CLANG = System("gcc", "2.17", "-O2"), System("clang", "2.28", "-O1")
ON_MPICH = [case for case in CASES if directives(case, "only") in ([], ["mpich"]) and case.suffix != ".py"]
NEEDS_NEWER_SYSTEM = {
    # glibc 2.17 lacks functions that these call.
    *("core_over_2gib", "io_copies_and_names", "io_variants"),
    # That MPICH has no module mpi_f08. Without the profiler too, it varies from run to run in one, and crashes in one.
    *("lang_fortran_f08", "lang_fortran_phantoms", "core_ignored_statuses", "core_partitioned"),
}
ON_OLD_SYSTEMS = [case for case in ON_MPICH if case.stem not in NEEDS_NEWER_SYSTEM]
SENSITIVE_TO_COMPILER = ("core_pcontrol", "core_handler", "core_callback", "io_stdio", "lang_threads", "rough_")


def name_of(value):
    return getattr(value, "stem", str(value))


@pytest.mark.parametrize(("system", "probe"), [(OLDEST, "absent"), (CLANG, "found")], ids=name_of)
def test_jobs_run_on_the_old_c_library_and_probes_see_it(system, probe, tmp_path, monkeypatch):
    system.put_on_path(tmp_path, monkeypatch)
    program = compile_program(PROGRAMS / "c_library.c", tmp_path, "old", ["-D_GNU_SOURCE", "-ldl"])
    job = run_job(program, tmp_path, 1, "old", preload=system.library())
    assert (job.returncode, job.stdout) == (0, f"{system.glibc} {probe}\n"), job.stderr
    assert f"# profile   : {only_profile(tmp_path)}\n" in job.stderr


def test_a_failed_probe_for_mpi_leaves_an_error(tmp_path, monkeypatch):
    OLDEST.put_on_path(tmp_path, monkeypatch)
    program = compile_program(PROGRAMS / "no_mpi.c", tmp_path, "old", ["-D_GNU_SOURCE", "-Wl,--as-needed", "-ldl"])
    assert run(["env", f"LD_PRELOAD={OLDEST.library()}", program], tmp_path).stdout == "absent, an error\n"


@pytest.mark.parametrize(
    ("system", "case"),
    [(OLDEST, case) for case in ON_OLD_SYSTEMS]
    + [(CLANG, case) for case in ON_OLD_SYSTEMS if case.stem.startswith(SENSITIVE_TO_COMPILER)],
    ids=name_of,
)
def test_known_answers(system, case, tmp_path, tmp_path_factory, monkeypatch):
    system.put_on_path(tmp_path_factory.mktemp("commands"), monkeypatch)
    run_and_check(case, "old", tmp_path, system.library())


@pytest.mark.parametrize("case", [case for case in ON_MPICH if case.stem in NEEDS_NEWER_SYSTEM], ids=name_of)
def test_the_oldest_build_serves_a_newer_system(case, tmp_path):
    run_and_check(case, "mpich", tmp_path, OLDEST.library())
