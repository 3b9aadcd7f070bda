"""What made-up stacks mean: their categories, functions and lines, and the errors for trees that are none."""

from collections import Counter

import ipm
import pytest
from ipm.analyses.samples.cpu_time import cpu_time
from ipm.analyses.samples.functions import CATEGORY_NAMES
from ipm.readers import read_profile
from profile_xml import Row, Task, write_profile
from sample_trees import binaries, sampling, script_functions, tree

FILES = [
    "/apps/solver",
    "/usr/lib/none/libc.so.6",
    "/usr/lib/none/libgomp.so.1",
    "/usr/lib/none/libopenblasp-r0.3.so",
    "/usr/lib/none/libhdf5.so.200",
    "/usr/lib/none/libz.so.1",
    "/usr/lib/none/libpython3.12.so",
    "/usr/lib/none/libmd.so",
    "/usr/lib/none/libfftw3.so.3",
]
PROGRAM, LIBC, GOMP, BLAS, HDF5, ZLIB, PYTHON, UNLISTED, FFTW = range(len(FILES))
SCRIPTS = script_functions(("step", "/home/ada/run.py"), ("dot", "/venv/lib/python3.12/site-packages/numpy/linalg.py"))


def job(folder, *extras, rows=(), regions=None):
    tasks = [Task(regions or {}, list(rows), wall=10, binaries=binaries(*FILES), extra=extra) for extra in extras]
    return write_profile(folder / "job.ipm.xml", tasks)


def only_row(folder, stack):
    (row,) = ipm.load(job(folder, SCRIPTS + tree({f"region:0 {stack}": 1}))).samples
    return row


@pytest.mark.parametrize(
    ("stack", "category"),
    [
        (f"{LIBC}+9 {PROGRAM}@10 {PROGRAM}=14", "program"),
        (f"{PROGRAM}+9 {UNLISTED}@10", "program"),
        (f"{PROGRAM}+9 {LIBC}@10", "other"),
        (f"{PROGRAM}+9 {LIBC}@10 kernel", "kernel"),
        (f"{PROGRAM}+9 {FFTW}@10", "fft"),
        (f"{PROGRAM}+9 {HDF5}+9 {ZLIB}@10", "io_library"),
        (f"{PROGRAM}+9 {HDF5}+9 call:pwrite {LIBC}@10 kernel", "kernel"),
        (f"{PROGRAM}+9 call:fprintf {LIBC}@10", "formatting"),
        (f"{PROGRAM}+9 call:MPI_Wait {LIBC}@10 kernel", "mpi"),
        (f"{PROGRAM}+9 call:MPI_Reduce {PROGRAM}@10", "program"),
        (f"{LIBC}+9 {GOMP}@10", "thread_wait"),
        (f"{LIBC}+9 {GOMP}+9 {LIBC}@10 kernel", "thread_wait"),
        (f"{LIBC}+9 {GOMP}+9 {UNLISTED}@10", "program"),
        (f"{LIBC}+9 {BLAS}@10 {BLAS}=14", "thread_wait"),
        (f"{LIBC}+9 {BLAS}+9 {LIBC}@10 kernel", "thread_wait"),
        (f"{LIBC}+9 {BLAS}+9 {BLAS}@40", "math"),
        (f"gap {BLAS}@40", "math"),
        (f"0:7 {PYTHON}@10", "python"),
        (f"0:7 {PYTHON}+9 {BLAS}@10", "math"),
        (f"{PROGRAM}+9 unknown", "other"),
        (f"{PROGRAM}+9 a_later_kind:3", "other"),
        ("", "other"),
    ],
)
def test_a_category_depends_on_the_callers_too(tmp_path, stack, category):
    assert only_row(tmp_path, stack)["category"] == category


def test_a_site_extends_the_categories(tmp_path, monkeypatch, command):
    added = tmp_path / "site.txt"
    monkeypatch.setenv("IPM_CATEGORIES", str(added))
    added.write_text("# ours\nsolver libmd.*,libother*\n")
    assert only_row(tmp_path, f"{UNLISTED}@10")["category"] == "solver"
    added.write_text("\nsolvers libmd.*\n")
    done = command("export", tmp_path / "job.ipm.xml", "--table", "samples")
    assert done.exit_code == 2
    assert f"{added}:2: expected CATEGORY MODULES" in done.stderr


@pytest.mark.parametrize("inner", ["", f"{PYTHON}@10", f"1:80 {PYTHON}@10", f"1:80 {BLAS}@10 {BLAS}=14"])
def test_time_under_a_script_is_charged_to_the_users_line(tmp_path, inner):
    row = only_row(tmp_path, f"{PROGRAM}+9 0:3 0:7 {inner}")
    assert (row["function"], row["file"], row["line"], row["own_line"]) == ("step", "/home/ada/run.py", 7, 7)


def test_without_a_script_of_the_users_an_installed_one_is_shown(tmp_path):
    assert only_row(tmp_path, f"1:80 {PYTHON}@10")["function"] == "dot"


def test_a_site_is_the_users_script_line(tmp_path):
    rows = [Row("MPI_Barrier", 1, site=f"{UNLISTED}+9 1:80 0:7 0:3"), Row("MPI_Barrier", 2, site="0:8")]
    sites = ipm.load(job(tmp_path, SCRIPTS, rows=rows)).sites
    assert [(it["function"], it["file"], it["line"], it["routines"]) for it in sites] == [
        ("step", "/home/ada/run.py", 8, None),
        ("step", "/home/ada/run.py", 7, "dot"),
    ]


def test_cpu_time_by_rank_region_thread_and_category(tmp_path):
    first = tree({"region:1 0@10": 1, "region:0 0@10": 2, "region:1 0@20": 4, "region:1 0+9 call:MPI_Wait 1@10": 8})
    second = tree({f"region:1 {GOMP}@10": 16, f"aside:1 {GOMP}@10": 32}, thread=3)
    profile = read_profile(job(tmp_path, first, second, regions={"step": 9}))
    found, sums = cpu_time(profile), Counter()
    for at in range(len(found)):
        region, category = profile.regions[found.region[at]].label, CATEGORY_NAMES[found.category[at]]
        sums[found.rank[at], region, found.thread[at], category, found.in_call[at], found.aside[at]] += found.seconds[
            at
        ]
    assert sums == {
        (0, "step", 0, "program", False, False): 5,
        (0, "ipm_noregion", 0, "program", False, False): 2,
        (0, "step", 0, "mpi", True, False): 8,
        (1, "step", 3, "thread_wait", False, False): 16,
        (1, "step", 3, "thread_wait", False, True): 32,
    }
    assert not len(read_profile(profile.path, samples=False).samples)


def test_cpu_time_that_no_sample_covers_is_shown(tmp_path):
    rows = ipm.load(job(tmp_path, tree({"region:0 0@10": 1}) + sampling([1.005, 3]))).samples
    assert [(it["thread"], it["function"], it["region"], it["seconds"]) for it in rows] == [
        (0, "solver+0x10", "ipm_noregion", 1),
        (1, "(not sampled)", None, 3),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 region:0 0 1 0@10", "lacks a valid time"),
        ("0 region:0 -5", "lacks a valid time"),
        ("0 region:0 1.5", "no whole number"),
        (f"0 region:0 {10**30}", "no whole number"),
        ("0 region:0 0 2 0@10 5", "are no tree"),
        ("0 region:0 0 -1 0@10 5", "are no tree"),
        ("0 0@10 5", "are no tree"),
        ("0 region:0 0 1 region:0 5", "are no tree"),
        ("0 region:0 0 1 77@10 5", "names no <binary>"),
        ("0 region:0 0 1 77:10 5", "names no <script_function>"),
    ],
)
def test_a_damaged_tree_gets_a_clear_error(tmp_path, command, text, message):
    done = command("report", job(tmp_path, f'<samples thread="0">{text}</samples>'))
    assert done.exit_code == 2
    assert "the profile is damaged" in done.stderr
    assert message in done.stderr


@pytest.mark.parametrize("extra", ["", '<samples thread="0"/>', tree({"region:0": 0})])
def test_no_samples_make_an_empty_table(tmp_path, extra):
    assert ipm.load(job(tmp_path, extra)).samples == []
