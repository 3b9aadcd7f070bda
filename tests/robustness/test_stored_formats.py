"""Spools of every format stay readable. Each sample is programs/dying.c on three ranks, the last of which aborted.

Its spool files are cut after their last record; profile.ipm.xml is what was recovered from them.
"""

import os
import shutil
import struct
import subprocess

import pytest
from mpi_jobs import IPM, run
from rough_jobs import (
    HEAD,
    RECOVER,
    SAMPLES,
    SAMPLES_BY_FORMAT,
    facts,
    ranks_in,
    read_profile,
    recover,
    sent_to_self,
    totals,
)

FORMAT_OFFSET, USED_BYTES_OFFSET = 8, 24
RANKS_OFFSET_1 = 136


def as_stored(profile):
    """Its facts, less those that the release which wrote the samples left out."""
    kept = (fact for fact in facts(profile) if not fact[0].startswith("communicator"))
    return [
        (tag, {name: it for name, it in attributes.items() if name != "comm"}, text) for tag, attributes, text in kept
    ]


@pytest.fixture(params=SAMPLES_BY_FORMAT)
def samples(request):
    return SAMPLES_BY_FORMAT[request.param]


@pytest.fixture
def spool(samples, tmp_path):
    return sorted(shutil.copytree(samples, tmp_path / "spool").glob("*.spool"))


def test_the_sample_spool_gives_the_sample_profile(samples):
    profile, messages = recover(samples)
    assert messages == "" and as_stored(profile) == facts(read_profile(samples / "profile.ipm.xml"))
    assert [totals(task, "setup", "MPI_Sendrecv") for task in profile.iter("task")] == [sent_to_self(10)] * 3
    assert [call.get("call") for call in profile.iter("calling")] == ["MPI_Ssend", "MPI_Ssend", "MPI_Abort"]


def test_the_sample_profile_is_read(samples, tmp_path):
    table = run([IPM, "export", samples / "profile.ipm.xml", "--table", "calls", "--format", "csv"], tmp_path)
    assert [line.split(",")[0] for line in table.stdout.splitlines() if "solve,MPI_Allreduce,7,168" in line] == [*"012"]


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


DAMAGES = {
    "empty": (lambda path: os.truncate(path, 0), "empty"),
    "cut": (lambda path: os.truncate(path, 5000), "cut short"),
    "foreign": (lambda path: path.write_text("Dear diary\n" * 999), "no spool file"),
    "newer": (lambda path: overwrite(path, FORMAT_OFFSET, b"\x63"), "format version"),
    "zeroed": (lambda path: overwrite(path, path.stat().st_size - 4096, bytes(4096)), "damaged"),
    "another rank's": (lambda path: shutil.copy(next(path.parent.glob("*.1.spool")), path), "name"),
    "a pipe": (lambda path: (path.unlink(), os.mkfifo(path)), "left out"),
}


@pytest.mark.parametrize("rank", [0, 2])
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_rank_is_named_and_the_rest_kept(damage, rank, spool):
    spoil, cause = DAMAGES[damage]
    spoil(spool[rank])
    profile, messages = recover(spool[0].parent)
    assert [absent.attrib for absent in profile.iter("absent")] == [{"ranks": str(rank), "why": "damaged"}]
    assert f"rank {rank} is left out" in messages and cause in messages
    assert ranks_in(profile) == sorted({0, 1, 2} - {rank})
    assert [totals(task, "solve", "MPI_Allreduce") for task in profile.iter("task")] == [(7, 168)] * 2


def test_a_rank_that_differs_on_the_size_of_the_job_is_outvoted(tmp_path):
    """Format 1 has no checksum to tell."""
    overwrite(next(shutil.copytree(SAMPLES_BY_FORMAT[1], tmp_path / "spool").glob("*.0.spool")), RANKS_OFFSET_1, b"\7")
    profile, messages = recover(tmp_path / "spool")
    assert ranks_in(profile) == [1, 2] and "number of ranks" in messages


@pytest.mark.parametrize(("gone", "named"), [([0], "0"), ([1, 2], "1-2"), ([0, 2], "0,2")])
def test_missing_ranks_are_named(gone, named, spool):
    for rank in gone:
        spool[rank].unlink()
    profile, messages = recover(spool[0].parent)
    assert [absent.attrib for absent in profile.iter("absent")] == [{"ranks": named, "why": "missing"}]
    assert f"missing ranks: {named}" in messages and ranks_in(profile) == sorted({0, 1, 2} - {*gone})


def test_a_spool_of_a_later_release_is_refused(spool):
    for path in spool:
        overwrite(path, FORMAT_OFFSET, b"\x63")
    done = subprocess.run([RECOVER, spool[0].parent], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "") and "format version" in done.stderr


def test_records_of_a_later_release_are_skipped(tmp_path):
    """One of an unknown type, and one more in a list of texts that is unknown."""
    samples = SAMPLES_BY_FORMAT[2]
    later = HEAD.pack(99, 0, 3, 0, 0).ljust(192, b"?") + HEAD.pack(3, 0, 1, 0, 999).ljust(64, b"\0")
    for path in samples.glob("*.spool"):
        header, records = path.read_bytes()[:64], path.read_bytes()[64:]
        (tmp_path / path.name).write_bytes(header + later + records)
        overwrite(tmp_path / path.name, USED_BYTES_OFFSET, struct.pack("<Q", path.stat().st_size + len(later)))
    profile, messages = recover(tmp_path)
    assert messages == "" and as_stored(profile) == facts(read_profile(samples / "profile.ipm.xml"))


def test_a_spool_of_format_1_keeps_its_communicators_files_and_pending_calls():
    """Ranks 0 and 2 of this sample wait in a collective of the even ranks that rank 4 never enters."""
    samples = SAMPLES.with_name("format-1-hung")
    profile, _ = recover(samples)
    assert as_stored(profile) == facts(read_profile(samples / "profile.ipm.xml"))
    assert {call.get("members") for call in profile.iterfind(".//calling[@call='MPI_Allreduce']")} == {"0-4:2"}
    assert profile.find(".//file") is not None and profile.find(".//hent[@pending]") is not None


def test_an_older_spool_tells_communicators_by_their_members():
    profile, _ = recover(SAMPLES_BY_FORMAT[2])
    for task in profile.iter("task"):
        listed = {it.get("id"): it.get("members") for it in task.iter("communicator")}
        assert {listed[row.get("comm")] for row in task.iterfind(".//hent[@call='MPI_Allreduce']")} == {"0-2:1"}
