"""A flipped bit in a spool or a part is found, or it changes nothing that is counted."""

import random
import re
import shutil
import subprocess
import time
import xml.etree.ElementTree as ET

import pytest
from mpi_jobs import BUILD, HANG_S, job_command, run_job
from rough_jobs import HEAD, RECOVER, await_deaths, counts, facts, recover

FOLDING = {"IPM_TABLE_ROWS": 32}
ROW, THREAD, CELL = 4, 6, 64
TIMES = re.compile(r"\d+\.\d+")


@pytest.fixture(scope="module")
def varied(program):
    return program("varied", "mpich", f"-I{BUILD}/include", f"-L{BUILD}/lib", "-lipm", f"-Wl,-rpath,{BUILD}/lib")


@pytest.fixture
def spool(varied, tmp_path):
    run_job([varied, "dies"], tmp_path, ranks=1, env={"IPM_SPOOL": "spool", **FOLDING})
    await_deaths(tmp_path / "spool")
    return next(tmp_path.glob("spool/*"))


def records(data):
    """The type, start and length of each, the header first."""
    yield 0, 0, CELL
    at = CELL
    while at < len(data) and (head := HEAD.unpack_from(data, at))[2]:
        yield head[0], at, head[2] * CELL
        at += head[2] * CELL


def recovered_with_flip(path, data, bit):
    """None if the damage is found."""
    flipped = bytearray(data)
    flipped[bit // 8] ^= 1 << bit % 8
    path.write_bytes(flipped)
    done = subprocess.run([RECOVER, path.parent], capture_output=True, timeout=HANG_S)
    assert done.returncode == 0 or b"rank 0 is left out" in done.stderr
    return ET.fromstring(done.stdout) if done.returncode == 0 else None


def without_times(profile):
    timed = {"perf", "job", "idle", "timeline", "mpi", "io", "lbst"}
    kept = [(tag, attributes, text) for tag, attributes, text in facts(profile) if tag not in timed]
    return TIMES.sub("TIME", repr([(*fact[:2], "" if fact[0] in ("hent", "func") else fact[2]) for fact in kept]))


def seconds_in_calls(profile):
    return sum(float(entry.text) for entry in profile.iter("func"))


def test_in_a_spool(spool):
    data, chance, whole = spool.read_bytes(), random.Random(1), recover(spool.parent)[0]
    assert whole.find(".//lost[@what='peer']") is not None and whole.find(".//counter") is not None
    by_type = {}
    for kind, start, length in records(data):
        by_type.setdefault(kind, []).append((start, length))
    found = 0
    for kind in [*by_type] * 40 + [ROW] * 300:
        start, length = chance.choice(by_type[kind])
        bit = chance.randrange(8 * start, 8 * (start + min(length, 128 if kind == THREAD else length)))
        profile = recovered_with_flip(spool, data, bit)
        found += profile is None
        if profile is not None:
            assert without_times(profile) == without_times(whole), (kind, bit - 8 * start)
            assert seconds_in_calls(profile) == pytest.approx(seconds_in_calls(whole), rel=2e-3)
    assert found > 400


def test_in_every_bit_of_a_count(spool):
    data = spool.read_bytes()
    start = next(start for kind, start, _ in records(data) if kind == ROW)
    assert [bit for bit in range(64) if recovered_with_flip(spool, data, 8 * (start + 32) + bit) is not None] == []


def test_in_a_part_every_bit_matters(varied, tmp_path):
    run_job([varied, "finishes"], tmp_path, ranks=1, env={"IPM_MERGE": "files"})
    (part,) = tmp_path.glob("*.parts/*")
    assert counts(recover(part.parent)[0])["MPI_Sendrecv"] == 120
    data = part.read_bytes()
    bits = random.Random(1).sample(range(8 * CELL, 8 * len(data)), 100)
    assert [bit for bit in bits if recovered_with_flip(part, data, bit) is not None] == []


def test_a_copy_from_a_rank_at_work_is_no_damage(varied, tmp_path):
    """Here the rows are much later than the tally and the timeline before them."""
    with subprocess.Popen(job_command([varied, "polls"], ranks=1, env={"IPM_SPOOL": "spool"}), cwd=tmp_path) as job:
        while not (tmp_path / "polling.0").exists() and job.poll() is None:
            time.sleep(0.01)
        (spool,) = tmp_path.glob("spool/*")
        early = late = spool.read_bytes()
        rows_start = next(start + length for kind, start, length in records(early) if kind == THREAD)
        while late[rows_start:] == early[rows_start:]:
            late = spool.read_bytes()
        (tmp_path / "stop").touch()
    shutil.rmtree(spool.parent, ignore_errors=True)
    (tmp_path / spool.name).write_bytes(early[:rows_start] + late[rows_start:])
    assert counts(recover(tmp_path)[0])["MPI_Iprobe"] > 100_000
