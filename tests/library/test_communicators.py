"""The ranks of one communicator agree on it, and different communicators differ."""

import json
import sys
from collections import defaultdict
from itertools import chain
from pathlib import Path

import ipm
import pytest
from ipm.model.profile import NONE
from ipm.readers import read_profile
from library.known_answers import mpi4py_finds
from mpi_jobs import IPM, MPIS, only_profile, profile_job, run, run_job
from rough_jobs import NO_GRACE, await_deaths, parse

PROGRAMS = Path(__file__).parent / "programs"
on_each_mpi = pytest.mark.parametrize("mpi", MPIS)


@pytest.fixture
def profile_of(built, mpi, tmp_path):
    def run_way(way, ranks=2, **env):
        path = profile_job([built("communicators.c", mpi, "-pthread"), way], tmp_path, ranks=ranks, mpi=mpi, env=env)
        parse(path.read_bytes())
        return read_profile(path)

    return run_way


def marked(profile):
    """By size, the communicators of the Allreduce calls, each with the ranks that name it."""
    rows = profile.rows.where(profile.rows_of(lambda call: call.name == "MPI_Allreduce"))
    found = defaultdict(lambda: defaultdict(set))
    for size, communicator, rank in zip(
        rows.size.tolist(), rows.communicator.tolist(), rows.rank.tolist(), strict=True
    ):
        found[size][communicator].add(rank)
    return found


@pytest.mark.parametrize(("mpi", "seed"), list(zip(MPIS, (1, 2), strict=True)))
def test_a_random_tree(mpi, seed, tmp_path):
    program = [sys.executable, PROGRAMS / "communicator_tree.py", seed]
    profile = read_profile(profile_job(program, tmp_path, ranks=4, mpi=mpi, env=mpi4py_finds(mpi, tmp_path)))
    told = chain.from_iterable(json.loads(path.read_text()).items() for path in tmp_path.glob("members.*"))
    expected = sorted({(int(size), tuple(members)) for size, members in told if members})
    found = {at: (size, tuple(sorted(ranks))) for size, on in marked(profile).items() for at, ranks in on.items()}
    assert len(expected) > 25 and NONE not in found and sorted(found.values()) == expected
    for at, (size, ranks) in found.items():
        it = profile.communicators[at]
        assert (it.name, it.size, tuple(chain(*it.members)), it.made) == (f"<step> {size} é", len(ranks), ranks, 1)
        assert profile.sites[it.site]


@on_each_mpi
def test_each_call_names_its_communicator(profile_of):
    profile = profile_of("calls")
    rows, named = profile.rows, defaultdict(set)
    for call, at, size in zip(rows.call.tolist(), rows.communicator.tolist(), rows.comm_size.tolist(), strict=True):
        if at != NONE:
            named[profile.communicators[at].name, size].add(profile.calls[call].name.removeprefix("MPI_"))
    assert named == {
        ("MPI_COMM_WORLD", 2): {"Comm_dup", "Comm_split"},
        ("model", 2): {"Ibarrier", "Win_create", "Win_fence"},
        ("model", 0): {"Irecv", "Isend", "Put"},
        ("monitor", 2): {"Allreduce"},
        ("monitor", 0): {"Isend", "Mprobe", "Mrecv"},
        ("MPI_COMM_SELF", 1): {"Allreduce"},
    }
    table = {row["name"]: row for row in ipm.load(profile.path).communicators}
    assert {name: (row["ranks"], row["count"]) for name, row in table.items()} == {
        "MPI_COMM_WORLD": ("0-1", 5),
        "model": ("0-1", 14),
        "monitor": ("0-1", 8),
        "comm 3": ("0-1", 0),
        "MPI_COMM_SELF": ("1", 1),
    }
    source = (PROGRAMS / "communicators.c").read_text()
    line = source.count("\n", 0, source.index("makes the model")) + 1
    assert table["model"]["site"] == f"communicators.c:{line} (calls)"


@on_each_mpi
def test_a_loop_fills_no_table(profile_of):
    profile = profile_of("loop", ranks=1)
    found = {size: [profile.communicators[at] for at in on] for size, on in marked(profile).items()}
    assert [[it.made for it in found[size]] for size in (1, 3)] == [[6000], [1]] and found[3][0].name == "later"
    assert {it.name for it in found[2]} == {f"turn {turn}" for turn in range(16)}
    assert sum(it.made for it in found[2]) == 6000 and not profile.lost and len(profile.rows) < 50
    assert profile.rows.count[profile.rows_of(lambda call: call.name == "MPI_Allreduce")].sum() == 12_001


@on_each_mpi
def test_ranks_agree_though_they_free_and_make_at_different_places(profile_of):
    profile = profile_of("uneven")
    assert marked(profile) == {1: {1: {0, 1}}, 2: {1: {0, 1}}, 3: {1: {0, 1}}, 4: {2: {0, 1}}}
    assert [it.made for it in profile.communicators] == [1, 3, 1]


@on_each_mpi
def test_threads_may_make_them_in_any_order(profile_of):
    found = marked(profile_of("threads")).values()
    assert [list(on.values()) for on in found] == [[{0, 1}]] * 4 and len(set(chain(*found))) == 4


@on_each_mpi
def test_fortran_names_one(built, mpi, tmp_path):
    table = ipm.load(profile_job(built("named.f90", mpi), tmp_path, ranks=1, mpi=mpi)).communicators
    assert {(row["name"], row["count"]) for row in table} == {("MPI_COMM_WORLD", 1), ("deep ocean", 1)}


def test_those_of_sessions_are_shared(take_steps, tmp_path):
    take_steps("open mpi://WORLD mpi://SELF close")
    table = ipm.load(only_profile(tmp_path)).communicators
    assert sorted((row["ranks"], row["count"]) for row in table) == [("0", 1), ("0-1", 2), ("1", 1)]


@on_each_mpi
def test_a_killed_job_keeps_them(built, mpi, tmp_path):
    spool = tmp_path / "spool"
    run_job([built("communicators.c", mpi, "-pthread"), "killed"], tmp_path, 1, mpi, {"IPM_SPOOL": spool, **NO_GRACE})
    await_deaths(spool)
    run([IPM, "recover", spool, "-o", "dead.ipm.xml"], tmp_path)
    profile = read_profile(tmp_path / "dead.ipm.xml")
    (call,) = profile.calling
    assert (call.call.name, call.comm_size, profile.communicators[call.communicator].name) == ("MPI_Send", 0, "doomed")
    assert list(marked(profile)[1]) == [call.communicator]
