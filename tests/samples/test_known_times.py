"""Real jobs that burn known CPU times, and the names that their binaries give in every state."""

import platform
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import ipm
import pytest
from ipm.analyses.binaries.names import plain_names
from ipm.analyses.samples.notes import sample_notes
from ipm.readers import read_profile
from mpi_jobs import MPIS, compile_program, only_profile, profile_job, run_job
from skips import NOT_X86_64

PROGRAMS = Path(__file__).parent / "programs"
IS_X86_64 = platform.machine() == "x86_64"
SAMPLING = {"IPM_SAMPLE_HZ": 250}
NAMES = {
    "known.c": ("light", "heavy", "uneven"),
    "known.cpp": ("(anonymous namespace)::light", "grid::Solver<double>::heavy", "uneven"),
    "known.f90": ("light", "solver::heavy", "uneven"),
}


def line_of(source, mark):
    return next(at for at, line in enumerate((PROGRAMS / source).read_text().split("\n"), 1) if f"at: {mark}" in line)


def seconds_by(profile, *columns):
    sums = Counter()
    for row in ipm.load(profile).samples:
        sums[tuple(row[column] for column in columns)] += row["seconds"] if row["in_calc"] else 0
    return sums


def run_burning(program, mpi="mpich", ranks=2):
    """The profile, and the CPU time that each rank printed for each name."""
    each_to_a_file = ["sh", "-c", f'exec "{program}" > "burnt.$PMI_RANK$OMPI_COMM_WORLD_RANK"']
    job = run_job(each_to_a_file, program.parent, ranks, mpi, SAMPLING)
    assert job.returncode == 0, job.stderr
    burnt = Counter()
    for rank in range(ranks):
        for name, seconds in map(str.split, (program.parent / f"burnt.{rank}").read_text().splitlines()):
            burnt[rank, name] += float(seconds)
    return only_profile(program.parent), burnt


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("source", NAMES)
def test_each_function_is_right_within_3_percent_of_the_run(tmp_path, source, mpi):
    program = compile_program(PROGRAMS / source, tmp_path, mpi, ["-O2", "-fno-inline"])
    profile, burnt = run_burning(program, mpi)
    found = seconds_by(profile, "rank", "function", "category", "module", "file", "line")
    run_s = sum(seconds for (rank, _), seconds in burnt.items() if rank == 1)
    names = dict(zip(NAMES["known.c"], NAMES[source], strict=True))
    assert len(burnt) == 6
    for (rank, mark), seconds in burnt.items():
        key = (rank, names[mark], "program", str(program), str(PROGRAMS / source), line_of(source, mark))
        assert found[key] == pytest.approx(seconds, abs=0.03 * run_s), (key, found)


@pytest.fixture(scope="module")
def in_libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    program = compile_program(PROGRAMS / "libraries.c", folder, flags=["-fopenmp", "-fno-builtin", "-lm"])
    return run_burning(program, ranks=1)


@pytest.mark.parametrize("debug_path", ["/usr/lib/debug", ""])
def test_time_in_the_c_library_is_charged_to_the_programs_line(in_libraries, monkeypatch, debug_path):
    monkeypatch.setenv("IPM_DEBUG_PATH", debug_path)
    profile, burnt = in_libraries
    found = seconds_by(profile, "category", "own_function", "own_line")
    if not IS_X86_64:  # a stripped memcpy has no name there
        line = line_of("libraries.c", "memory")
        found["memory", "main", line] += found["other", "main", line]
    assert len(burnt) == 4
    for (_, category), seconds in burnt.items():
        assert found[category, "main", line_of("libraries.c", category)] == pytest.approx(seconds, abs=0.05), found


@pytest.mark.skipif(not IS_X86_64, reason=NOT_X86_64)
@pytest.mark.parametrize("flag", ["-fplt", "-fno-plt", "-Wl,-z,ibtplt"])
def test_a_stripped_runtime_is_known_by_the_function_that_jumped_into_it(tmp_path, monkeypatch, flag):
    monkeypatch.setenv("IPM_DEBUG_PATH", "")
    program = compile_program(PROGRAMS / "runtime.f90", tmp_path, flags=["-O0", flag])
    found = seconds_by(profile_job(program, tmp_path, ranks=1, env=SAMPLING), "own_line", "category")
    for category in ("formatting", "math"):
        on_line = {key[1]: seconds for key, seconds in found.items() if key[0] == line_of("runtime.f90", category)}
        assert on_line[category] > 0.7 * sum(on_line.values()), found
        assert on_line.get("other", 0) < 0.1 * sum(on_line.values()), found


@pytest.fixture(scope="module", params=["-Wl,--build-id", "-Wl,--build-id=none"])
def stripped(request, tmp_path_factory):
    """The program keeps only `heavy` among its symbols. Its debug file is put aside."""
    folder = tmp_path_factory.mktemp("stripped")
    program = compile_program(PROGRAMS / "known.c", folder, flags=[request.param, "-rdynamic"])
    subprocess.run(["objcopy", "--only-keep-debug", program, folder / "known.debug"], check=True)
    subprocess.run(["objcopy", "--strip-all", "--add-gnu-debuglink=known.debug", program], cwd=folder, check=True)
    (folder / "known.debug").rename(folder / "aside")
    return profile_job(program, folder, ranks=1, env=SAMPLING)


def functions_in(profile):
    found = seconds_by(profile, "function", "named_caller", "line")
    return {key for key, seconds in found.items() if seconds > 0.05}


WITH_LINES = {(name, None, line_of("known.c", name)) for name in NAMES["known.c"]}


def test_a_stripped_function_has_its_start_for_a_name(stripped):
    listing = subprocess.check_output(["nm", "--defined-only", stripped.parent / "aside"], text=True)
    start = {name: int(address, 16) for address, _, name in map(str.split, listing.splitlines())}
    unnamed = {(f"known+{start[name]:#x}", "main", None) for name in ("light", "uneven")}
    assert functions_in(stripped) == {("heavy", None, None), *unnamed}
    assert "without names. Compile it with -g and do not strip it" in " ".join(sample_notes(read_profile(stripped)))


def test_a_linked_debug_file_is_used_only_if_it_fits(stripped, tmp_path, monkeypatch):
    without = functions_in(stripped)
    monkeypatch.setenv("IPM_DEBUG_PATH", f"/none:{tmp_path}")
    compile_program(PROGRAMS / "known.c", tmp_path, flags=["-O0"]).rename(tmp_path / "known.debug")
    assert functions_in(stripped) == without
    shutil.copy(stripped.parent / "aside", tmp_path / "known.debug")
    assert functions_in(stripped) == WITH_LINES
    assert sample_notes(read_profile(stripped)) == []


def test_a_debug_file_by_build_id_serves_where_the_program_has_changed(tmp_path, monkeypatch):
    program = compile_program(PROGRAMS / "known.c", tmp_path, flags=["-Wl,--build-id=0xabcdef01"])
    profile = profile_job(program, tmp_path, ranks=1, env=SAMPLING)
    (tmp_path / ".build-id/ab").mkdir(parents=True)
    whole = program.rename(tmp_path / ".build-id/ab/cdef01.debug").read_bytes()
    for other in (b"", whole[: len(whole) // 2], whole.replace(bytes.fromhex("abcdef01"), b"else")):
        program.write_bytes(other)
        assert [name[:8] for name, _, _ in functions_in(profile)] == ["known+0x"] * 3
    assert "has changed since the run" in " ".join(sample_notes(read_profile(profile)))
    monkeypatch.setenv("IPM_DEBUG_PATH", str(tmp_path))
    assert functions_in(profile) == WITH_LINES


def test_compilers_additions_to_names_are_undone():
    expected = {
        "step._omp_fn.3": "step",
        "step.omp_outlined_debug__.2": "step",
        "L_step_41__par_region0_2_0": "step",
        "step.constprop.0.isra.0.cold": "step",
        "_ZN4grid4stepEi._omp_fn.0": "grid::step",
        "__flow_MOD_step._omp_fn.0": "flow::step",
        "flow_mp_step_": "flow::step",
        "_QMflowPstep": "flow::step",
        "dgemm_": "dgemm",
        "MAIN__": "MAIN",
        ".omp_outlined.": ".omp_outlined",
        "__libc_start_main": "__libc_start_main",
    }
    assert plain_names(expected, parameters=False) == expected
