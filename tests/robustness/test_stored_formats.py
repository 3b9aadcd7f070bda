"""Files of format 1 stay readable. The sample is programs/dying.c on three ranks, the last of which aborted.

Its spool files are cut after their last record; profile.ipm.xml is what was recovered from them.
"""

import os
import shutil
import subprocess

import pytest
from mpi_jobs import IPM, run
from rough_jobs import RECOVER, SAMPLES, ranks_in, read_profile, recover, sent_to_self, totals

FORMAT_OFFSET, RANKS_OFFSET = 8, 136


def facts(profile):
    """All that its tasks hold, but the release that wrote them."""
    return [
        (part.tag, {**part.attrib, "ipm_version": ""}, (part.text or "").strip())
        for task in profile.iter("task")
        for part in task.iter()
    ]


@pytest.fixture
def spool(tmp_path):
    return sorted(shutil.copytree(SAMPLES, tmp_path / "spool").glob("*.spool"))


def test_the_sample_spool_gives_the_sample_profile():
    profile, messages = recover(SAMPLES)
    assert messages == "" and facts(profile) == facts(read_profile(SAMPLES / "profile.ipm.xml"))
    assert [totals(task, "setup", "MPI_Sendrecv") for task in profile.iter("task")] == [sent_to_self(10)] * 3
    assert [call.get("call") for call in profile.iter("calling")] == ["MPI_Ssend", "MPI_Ssend", "MPI_Abort"]


def test_the_sample_profile_is_read(tmp_path):
    table = run([IPM, "export", SAMPLES / "profile.ipm.xml", "--table", "calls", "--format", "csv"], tmp_path)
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
    "of a larger job": (lambda path: overwrite(path, RANKS_OFFSET, b"\7"), "number of ranks"),
    "another rank's": (lambda path: shutil.copy(next(SAMPLES.glob("*.1.spool")), path), "name"),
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
