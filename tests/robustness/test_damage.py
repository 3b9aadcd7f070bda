"""A flipped bit in a spool or a part is found, or it changes nothing that is counted."""

import random
import re
import shutil
import struct
import subprocess
import time
import xml.etree.ElementTree as ET

import pytest
from mpi_jobs import BUILD, HANG_S, job_command, run_job
from rough_jobs import HEAD, RECOVER, SAMPLES, await_deaths, counts, facts, ranks_in, recover

FOLDING = {"IPM_TABLE_ROWS": 32}
ROW, THREAD, CELL = 4, 6, 64
SPOOL_STEP, STOPS_AT, BROKEN_OFF = 128 << 10, 32, 120
BEGAN_EPOCH_1, BEGAN_1, NS_PER_TICK_1, BIN_MS_1 = 152, 160, 200, 1128  # offsets in a header of format 1
TIMES = re.compile(r"\d+\.\d+")


@pytest.fixture(scope="module")
def varied(program):
    return program("varied", "mpich", f"-I{BUILD}/include", f"-L{BUILD}/lib", "-lipm", f"-Wl,-rpath,{BUILD}/lib")


@pytest.fixture
def spool(varied, tmp_path):
    run_job([varied, "dies"], tmp_path, ranks=1, env={"IPM_SPOOL": "spool", "IPM_SAMPLE_HZ": 1000, **FOLDING})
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


def word(data, at):
    return struct.unpack_from("<Q", data, at)[0]


def starts_of(wanted, data):
    return [start for kind, start, _ in records(data) if kind == wanted]


def test_a_spool_that_filled_up_within_a_record_is_no_damage(varied, tmp_path):
    """Each word of the command moves the records by a cell, so of three neighbouring ends one lies within a record."""
    overhangs = []
    for words in range(3):
        folder = tmp_path / str(words)
        run_job([varied, "outgrows", *["w" * (CELL - 1)] * words], tmp_path, ranks=1, env={"IPM_SPOOL": folder})
        await_deaths(folder)
        profile, _ = recover(folder)
        assert counts(profile)["MPI_Sendrecv"] == 10 and profile.find("task/lost[@what='spool']") is not None
        overhangs.append(word(next(folder.iterdir()).read_bytes(), STOPS_AT) % SPOOL_STEP)
    assert any(overhangs)


def test_a_false_end_is_damage(spool):
    data = bytearray(spool.read_bytes())
    struct.pack_into("<Q", data, STOPS_AT, starts_of(ROW, data)[-1])
    spool.write_bytes(data)
    assert b"damaged" in subprocess.run([RECOVER, spool.parent], capture_output=True, timeout=HANG_S).stderr


def test_a_kill_as_a_call_starts_is_no_damage(spool):
    """The thread then shows the new call's file or communicator beside the name of the call before."""
    data, whole = bytearray(spool.read_bytes()), counts(recover(spool.parent)[0])
    (thread,) = starts_of(THREAD, data)
    struct.pack_into("<Q", data, thread + 24, word(data, thread + 32))
    for owner in {word(data, row + 8) >> 32 for row in starts_of(ROW, data)}:
        struct.pack_into("<Q", data, thread + 8, owner << 32)
        spool.write_bytes(data)
        assert counts(recover(spool.parent)[0]) == whole


def test_a_row_that_a_signal_handler_left_without_a_type_is_no_damage(spool):
    data, whole = bytearray(spool.read_bytes()), counts(recover(spool.parent)[0])
    HEAD.pack_into(data, starts_of(0, data)[-1], 0, 3, 1, 12345, 1)
    struct.pack_into("<Q", data, starts_of(THREAD, data)[0] + BROKEN_OFF, 1)
    spool.write_bytes(data)
    assert counts(recover(spool.parent)[0]) == whole


def test_a_long_job_is_recovered_by_a_clock_that_is_minutes_behind(tmp_path):
    """The sample is slowed down to last for minutes, of which this clock has seen one second."""
    slower = 100_000
    for path in SAMPLES.glob("*.spool"):
        data = bytearray(path.read_bytes())
        struct.pack_into("<Q", data, BEGAN_EPOCH_1, time.time_ns() - 10**9)
        struct.pack_into("<d", data, NS_PER_TICK_1, struct.unpack_from("<d", data, NS_PER_TICK_1)[0] * slower)
        struct.pack_into("<Q", data, BIN_MS_1, word(data, BIN_MS_1) * slower)
        (tmp_path / path.name).write_bytes(data)
    profile, _ = recover(tmp_path)
    assert ranks_in(profile) == [0, 1, 2] and float(profile.find("task/perf").get("wtime")) > 100


@pytest.mark.parametrize("bit", [20, 36, 50, 61])
def test_a_damaged_start_in_format_1_does_not_lengthen_other_ranks(bit, tmp_path):
    path = next(shutil.copytree(SAMPLES, tmp_path / "spool").glob("*.1.spool"))
    data = bytearray(path.read_bytes())
    struct.pack_into("<Q", data, BEGAN_1, word(data, BEGAN_1) ^ 1 << bit)
    path.write_bytes(data)
    assert ranks_in(recover(path.parent)[0]) == [0, 2]
