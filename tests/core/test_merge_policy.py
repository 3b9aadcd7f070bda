"""The merge without MPI: deep trees, and a failure of every single message in turn."""

import itertools
import os
import random
from pathlib import Path

import pytest
from half_jobs import named_ranks
from mpi_jobs import BUILD, ROOT
from rough_jobs import ranks_in, read_profile, recover, totals
from variant_builds import check

ROWS = 700
SENT = (ROWS, ROWS * (ROWS + 1) // 2)
WRITERS = {
    "serial": {},
    "parallel": {"IPM_LOGWRITER": "parallel"},
    "compressed": {"IPM_COMPRESS": "yes"},
    "both": {"IPM_LOGWRITER": "parallel", "IPM_COMPRESS": "yes"},
}


@pytest.fixture(scope="module")
def merge(tmp_path_factory):
    """With two children per rank and two hosts per round, a few ranks make a deep tree and take several rounds."""
    program = tmp_path_factory.mktemp("merge") / "merge"
    sources = [Path(__file__).with_name("programs") / "merge.c", *(ROOT / "libipm/collect").glob("*.c")]
    flags = [
        "-D_GNU_SOURCE",
        "-DIPM_FAN_OUT=2",
        "-DHOSTS_PER_ROUND=2",
        "-DIPM_WRITERS_SHARE_BYTES=200000",  # about two tasks
        f"-I{ROOT / 'libipm'}",
        f"-I{BUILD / 'generated'}",
    ]
    check(["gcc", "-O1", *flags, *sources, BUILD / "obj/libipm/libcore.a", "-pthread", "-ldl", "-o", program])

    def run(folder, hosts, faulty_rank=0, fault=0, **settings):
        folder.mkdir(exist_ok=True)
        env = {**os.environ, "IPM_SPOOL": "spool", "IPM_OUTFILE": "job.ipm.xml", "IPM_REPORT": "none", **settings}
        return check([program, hosts, str(faulty_rank), str(fault)], cwd=folder, env=env)

    return run


def assert_tasks_are_whole(profile):
    for rank, task in zip(ranks_in(profile), profile.iter("task"), strict=True):
        assert totals(task, "ipm_noregion", "MPI_Send") == SENT
        assert {row.get("orank") for row in task.iter("hent")} == {str(rank)}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("hosts", ["a", "aaa", "abab", "abcadeb", "abcdefghijklmnopqrstuvwxyzaabbccddeeffgghhiij"])
def test_every_task_arrives_in_order_and_knows_the_hosts(hosts, writer, merge, tmp_path):
    job = merge(tmp_path, hosts, IPM_REPORT="full", **WRITERS[writer])
    assert (tmp_path / "job.ipm.xml").read_bytes().startswith(b"\x1f\x8b") == ("IPM_COMPRESS" in WRITERS[writer])
    profile = read_profile(tmp_path / "job.ipm.xml")
    assert ranks_in(profile) == list(range(len(hosts))) and profile.get("partial") is None
    assert_tasks_are_whole(profile)
    assert {task.get("nhosts") for task in profile.iter("job")} == {str(len(set(hosts)))}
    assert len({task.get("cookie") for task in profile.iter("task")}) == 1
    assert f" {len(hosts) * SENT[0]} " in job.stderr and not list(tmp_path.glob("spool/*"))


@pytest.mark.parametrize("seed", range(30))
def test_the_ranks_that_are_present_find_each_other(seed, merge, tmp_path):
    chance = random.Random(seed)
    ranks = chance.randint(2, 48)
    bare = sorted(chance.sample(range(ranks), chance.choice([1, ranks // 2, ranks - 1, chance.randint(1, ranks - 1)])))
    writer = chance.choice(list(WRITERS.values()))
    merge(tmp_path, "".join("-" if rank in bare else "a" for rank in range(ranks)), **writer)
    profile = read_profile(tmp_path / "job.ipm.xml")
    assert named_ranks(profile.find("absent").get("ranks")) == bare
    assert ranks_in(profile) == [rank for rank in range(ranks) if rank not in bare]
    assert_tasks_are_whole(profile)


@pytest.mark.parametrize("hosts", ["!aaaaa", "a!aaaa", "aa!aaa"])
def test_no_rank_waits_for_ever_for_one_that_has_ended(hosts, merge, tmp_path):
    job = merge(tmp_path, hosts, IPM_SPOOL="")
    profile, _ = recover(tmp_path)
    assert ranks_in(profile) == list(range(6)) and profile.get("partial") is None and "ipm recover" in job.stderr
    assert_tasks_are_whole(profile)


@pytest.mark.parametrize("writer", ["serial", "parallel"])
def test_ranks_send_their_xml_again_when_the_first_place_fails(writer, merge, tmp_path):
    """The name is too long, which shows only when the finished draft is renamed."""
    job = merge(tmp_path, "abcdefg", IPM_OUTFILE="x" * 300, **WRITERS[writer])
    (path,) = tmp_path.glob("*.ipm.xml")
    assert_tasks_are_whole(read_profile(path))
    assert ranks_in(read_profile(path)) == list(range(7)) and "cannot write" in job.stderr


@pytest.mark.parametrize("writer", ["serial", "parallel"])
@pytest.mark.parametrize("faulty_rank", [0, 1, 2, 4])
def test_no_failed_message_hangs_a_rank_or_passes_for_a_whole_profile(faulty_rank, writer, merge, tmp_path):
    """Rank 0 has the children 1 and 4, rank 1 has 2 and 3, and rank 4 has 5."""
    outcomes = set()
    for fault in itertools.count(1):
        folder = tmp_path / str(fault)
        job = merge(folder, "abcabc", faulty_rank, fault, **WRITERS[writer])
        if job.stdout == "not reached\n":
            break
        path = folder / "job.ipm.xml"
        profile = read_profile(path) if path.exists() else None
        outcome = "none" if profile is None else "partial" if profile.get("partial") else "whole"
        outcomes.add(outcome)
        if profile is not None:
            assert_tasks_are_whole(profile)
            assert (ranks_in(profile) == list(range(6))) == (outcome == "whole")
        if outcome != "whole":
            assert len(list(folder.glob("spool/*"))) == 6 and "ipm recover" in job.stderr
        assert not list(folder.glob(".*"))
    assert outcomes == {"none", "partial", "whole"}
