"""Seeded random programs must behave as they do bare, and record exactly what an independent model says.

IPM_TEST_SEEDS=FIRST-LAST chooses the programs.
"""

import os
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest
from library import recorded
from library.random_program import LANES, UNMODELLED, Program
from mpi_jobs import MPIS, compile_program, only_profile, run_job

SOURCES = Path(__file__).parent / "programs" / "interpreter"
FIRST_SEED, LAST_SEED = map(int, os.environ.get("IPM_TEST_SEEDS", "1-18").split("-"))
# Open MPI starts and ends sooner with these, and says nothing of an exit status.
OPEN_MPI = {"pml": "ob1", "btl": "self,vader", "odls_base_sigkill_timeout": "0", "orte_execute_quiet": "1"}


@pytest.fixture(scope="module", params=MPIS)
def interpreter(request, tmp_path_factory):
    mpi, folder = request.param, tmp_path_factory.mktemp("interpreter")
    module = compile_program(SOURCES / "module.c", folder, mpi, ["-shared", "-fPIC"])
    for lane in LANES:
        shutil.copy(module, folder / f"module{lane}.so")
    others = [SOURCES / name for name in ("messages.c", "files.c", "process.c")]
    flags = [*others, "-D_GNU_SOURCE", "-fno-builtin", "-pthread", "-ldl"]
    with pytest.MonkeyPatch.context() as patch:
        for name, value in OPEN_MPI.items():
            patch.setenv(f"OMPI_MCA_{name}", value)
        yield mpi, compile_program(SOURCES / "main.c", folder, mpi, flags)


def outcome(program, interpreter, folder, status, **options):
    """All that a run leaves which does not depend on timing."""
    folder.mkdir()
    for rank, script in enumerate(program.scripts):
        (folder / f"script.{rank}").write_text("\n".join(script))
    mpi, executable = interpreter
    job = run_job([executable, executable.parent, status], folder, ranks=len(program.world), mpi=mpi, **options)
    assert job.returncode == status, job.stdout + job.stderr
    files = [path for pattern in ("transcript*", "f[0-9]*", "child*") for path in folder.glob(pattern)]
    # Open MPI's launcher now and then complains of a rank that has gone.
    messages = [line for line in job.stderr.splitlines() if not line.startswith("[warn] Epoll")]
    output = {"stdout": sorted(job.stdout.splitlines()), "stderr": sorted(messages)}
    assert len(output["stdout"]) == len(program.world), output
    return output | {path.name: path.read_bytes().splitlines(keepends=True) for path in files}


def run(program, interpreter, folder, env, status=0):
    """Returns the facts that the model knows."""
    bare = outcome(program, interpreter, folder / "bare", status, preload=None)
    profiled = outcome(program, interpreter, folder / "profiled", status, env={"IPM_REPORT": "none", **env})
    for name in sorted(bare.keys() | profiled.keys(), reverse=True):
        assert profiled.get(name) == bare.get(name), name
    found = list(recorded.facts(recorded.read(only_profile(folder / "profiled"))))
    for rank in program.world:
        alarms = (folder / "profiled" / f"alarms.{rank}").stat().st_size
        assert recorded.total(found, call="pwritev", rank=rank) == alarms
        program.moved[rank, f"alarms.{rank}", "bytes_written"] = alarms
    return [fact for fact in found if fact["call"] not in UNMODELLED]


def totals(entries):
    sums = Counter()
    for key, count, size in entries:
        sums[key, "count"] += count
        sums[key, "bytes"] += size
    return sums


def assert_totals_are_exact(program, found):
    rows = recorded.select(found, is_row=True)
    assert totals(((int(row["rank"]), row["path"], row["call"]), int(row["count"]), row["bytes"]) for row in rows) == (
        totals((key[:3], count, count * key[4]) for key, count in program.rows.items())
    )
    messages = recorded.select(found, is_row=False)
    assert totals(
        ((row["call"], int(row["rank"]), row["path"], int(row["peer"])), int(row["count"]), row["bytes"])
        for row in messages
    ) == totals((key, len(sizes), sum(sizes)) for key, sizes in program.messages.items())
    moved = Counter()
    for file in recorded.select(found, call="file"):
        for direction in ("bytes_read", "bytes_written"):
            moved[int(file["rank"]), file["name"], direction] += int(file[direction])
    assert +moved == +program.moved


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_a_program_is_unchanged_and_matches_the_model(interpreter, seed, tmp_path):
    choose = random.Random(seed).choice
    ranks = choose([1, 1, 2, 2, 2, 3])
    program = Program(seed, ranks, {1: 150, 2: 80, 3: 30}[ranks])
    env = choose([{}, {}, {"IPM_SPOOL": "spool"}, {"IPM_STACK_DEPTH": 4}])
    env["IPM_SAMPLE_HZ"] = 0 if seed % 3 == 0 else 2500
    found = run(program, interpreter, tmp_path, env, status=choose([0, 0, 0, 0, 0, 7]))
    rows = Counter()
    for row in recorded.select(found, is_row=True):
        count = int(row["count"])
        rows[int(row["rank"]), row["path"], row["call"], int(row["peer"]), row["bytes"] / count] += count
    assert (rows - program.rows, program.rows - rows) == ({}, {})
    assert_totals_are_exact(program, found)
    assert not recorded.select(found, call="lost")


@pytest.mark.parametrize("table_rows", [16, 256])
def test_a_full_table_loses_detail_and_no_totals(interpreter, table_rows, tmp_path):
    program = Program(table_rows, 2, 150)
    found = run(program, interpreter, tmp_path, {"IPM_TABLE_ROWS": table_rows})
    assert_totals_are_exact(program, found)
    for fold, what in enumerate(["site", "size", "peer"], 1):
        assert 0 < recorded.total(found, call="lost", what=what) >= recorded.total(found, folded=fold)
