"""Seeded random programs must record exactly what an independent model says, also in a table that is too small."""

from collections import Counter

import pytest
from library import recorded
from library.random_program import UNMODELLED, Program
from mpi_jobs import MPIS, profile_job


@pytest.fixture(params=MPIS)
def interpreter(request, built):
    return request.param, built("interpreter.c", request.param)


def run(program, interpreter, folder, env=None):
    for rank, script in enumerate(program.scripts):
        (folder / f"script.{rank}").write_text("\n".join(script))
    mpi, executable = interpreter
    profile = profile_job(executable, folder, ranks=len(program.world), mpi=mpi, env=env)
    return [fact for fact in recorded.facts(recorded.read(profile)) if fact["call"] not in UNMODELLED]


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
    files = recorded.select(found, call="file")
    assert {(int(file["rank"]), file["name"]): int(file["bytes_written"]) for file in files} == program.written


@pytest.mark.parametrize(("seed", "ranks", "length"), [(1, 1, 300), (2, 2, 300), (3, 2, 300), (4, 2, 300), (5, 3, 80)])
def test_rows_match_the_model(interpreter, seed, ranks, length, tmp_path):
    program = Program(seed, ranks, length)
    found = run(program, interpreter, tmp_path)
    rows = Counter()
    for row in recorded.select(found, is_row=True):
        count = int(row["count"])
        rows[int(row["rank"]), row["path"], row["call"], int(row["peer"]), row["bytes"] / count] += count
    assert rows == program.rows
    assert_totals_are_exact(program, found)
    assert not recorded.select(found, call="lost")


@pytest.mark.parametrize("table_rows", [16, 256])
def test_a_full_table_loses_detail_and_no_totals(interpreter, table_rows, tmp_path):
    program = Program(table_rows, 2, 300)
    found = run(program, interpreter, tmp_path, {"IPM_TABLE_ROWS": table_rows})
    assert_totals_are_exact(program, found)
    for fold, what in enumerate(["site", "size", "peer"], 1):
        assert 0 < recorded.total(found, call="lost", what=what) >= recorded.total(found, folded=fold)
