"""Who waits for whom, on profiles built to order."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.analyses.findings import findings
from ipm.analyses.findings.hung import hung
from ipm.analyses.hangs.explain import explain_hang
from ipm.readers import read_profile
from ipm.views.text.summary import verdict
from profile_xml import Row, Task, write_profile


def inside(call, peer=-1, rows=(), seconds=5, state="running", more=""):
    calling = f'<calling call="{call}" orank="{peer}" region="0" callsite="0" tid="0" seconds="{seconds}" {more}/>'
    return Task(rows=list(rows), wall=10, state=state, extra=calling)


def collective(call, size, members="", **options):
    return inside(call, more=f'comm_size="{size}"' + f' members="{members}"' * bool(members), **options)


def computing(rows=(), state="running"):
    return Task(rows=list(rows), wall=10, state=state, extra='<idle seconds="4"/>')


def posted(source):
    return Row("MPI_Irecv", peer=source, extra={"pending": 1})


@pytest.fixture(scope="module")
def explain(tmp_path_factory):
    path = tmp_path_factory.mktemp("hang") / "job.ipm.xml"
    return lambda *tasks: explain_hang(read_profile(write_profile(path, tasks, partial=True)))


def test_the_end_of_a_chain_is_blamed(explain):
    hang = explain(collective("MPI_Barrier", 4), collective("MPI_Barrier", 4), inside("MPI_Recv", 3), computing())
    assert (hang.kind, hang.culprits) == ("held_up", (3,))
    assert hang.verdict == (
        "Rank 3 has not reached MPI_Barrier, holding up ranks 0-1. Rank 3 has been outside MPI for 4.00 s."
    )
    assert [wait.text for wait in hang.waits] == [
        "Ranks 0-1 wait in MPI_Barrier for ranks 2-3",
        "Rank 2 waits in MPI_Recv for rank 3",
    ]


@pytest.mark.parametrize("task", [inside("MPI_Recv", 7), collective("MPI_Barrier", 2, "0-7:7")])
def test_a_rank_beyond_the_stated_size_is_absent_and_is_not_blamed(explain, task):
    hang = explain(task, computing())
    assert (hang.kind, hang.culprits) == ("waiting", ())
    assert hang.verdict == (
        "The cause of the wait of rank 0 may lie on a rank that is not in this profile. Ranks 2-7 of 8: missing."
    )


def test_a_late_rank_is_blamed_beside_absent_ones(explain):
    assert explain(collective("MPI_Barrier", 8, "0-7:1"), computing()).culprits == (1,)


def test_only_members_of_the_communicator_are_missed(explain):
    assert explain(collective("MPI_Allreduce", 2, "0-2:2"), computing(), computing(), computing()).culprits == (2,)


def test_a_rank_that_has_left_the_collective_is_not_blamed(explain):
    hang = explain(collective("MPI_Reduce", 3, peer=0), computing([Row("MPI_Reduce", peer=0)]), computing())
    assert hang.culprits == (2,)


def test_different_collectives_are_a_deadlock(explain):
    hang = explain(collective("MPI_Barrier", 2), collective("MPI_Allreduce", 2))
    assert (hang.kind, hang.culprits) == ("deadlock", (0, 1))


def test_different_roots(explain):
    assert "disagree on its root" in explain(*(collective("MPI_Bcast", 2, peer=root) for root in (1, 0))).verdict


def test_waitall_waits_only_for_those_that_have_not_sent(explain):
    hang = explain(computing([Row("MPI_Send", peer=1)]), inside("MPI_Waitall", 0, [posted(0), posted(2)]), computing())
    assert hang.culprits == (2,)


def test_messages_that_match_no_receive_point_to_tags(explain):
    hang = explain(*(inside("MPI_Recv", peer, [Row("MPI_Send", peer=peer)]) for peer in (1, 0)))
    assert hang.kind == "deadlock"
    assert "tags" in hang.verdict


def test_any_source_is_a_deadlock_only_when_nobody_can_send(explain):
    assert explain(inside("MPI_Recv"), inside("MPI_Recv", 0)).kind == "deadlock"
    assert explain(inside("MPI_Recv"), inside("MPI_Recv", 0), computing()).kind == "waiting"


def test_a_healthy_job_has_no_deadlock(explain):
    assert explain(inside("MPI_Recv", 1, seconds=0.001), inside("MPI_Recv", 0, seconds=0.001)) is None
    assert explain(computing(), inside("fsync")) is None
    killed = {"seconds": 0.001, "state": "dead"}
    assert explain(inside("MPI_Send", 1, **killed), inside("MPI_Recv", 0, **killed)).kind == "waiting"


def test_many_ranks_in_one_collective_make_one_line(explain):
    hang = explain(*(computing() if rank == 7 else collective("MPI_Barrier", 500) for rank in range(500)))
    assert [wait.text for wait in hang.waits] == ["Ranks 0-6, 8-499 wait in MPI_Barrier for rank 7"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(0, 6), min_size=6, max_size=6))
def test_a_deadlock_is_named_exactly_when_there_is_a_cycle(explain, sources):
    """Rank r receives from sources[r]; rank 6 computes."""
    hang = explain(*(inside("MPI_Recv", source) for source in sources), computing())
    ends = range(6)
    for _ in sources:
        ends = {sources[rank] for rank in ends} - {6}
    if ends:
        assert hang.kind == "deadlock"
        assert [sources[rank] for rank in hang.culprits] == [*hang.culprits[1:], hang.culprits[0]]
    else:
        assert (hang.kind, hang.culprits) == ("held_up", (6,))


@pytest.fixture
def profile_of(tmp_path):
    return lambda *tasks: read_profile(write_profile(tmp_path / "job.ipm.xml", tasks, partial=True))


def test_a_deadlock_comes_first_however_short_it_has_been(profile_of):
    chatter = [Row("MPI_Bcast", 9, 10**6, 8, 0)]
    profile = profile_of(*(inside("MPI_Ssend", peer, chatter, seconds=0, state="dead") for peer in (1, 0)))
    first, *others = findings(profile)
    assert (first.kind, first.rank, first.seconds) == ("deadlock", 0, 10)
    assert max(other.seconds for other in others) > 5
    assert "MPI_Sendrecv" in first.advice
    assert " ".join(verdict(profile)).count("0 -> 1") == 1


def test_waiting_for_a_rank_that_has_finished_is_a_deadlock(profile_of):
    finding = hung(profile_of(inside("MPI_Recv", 1, seconds=0, state="dead"), Task(wall=10)))
    assert (finding.kind, finding.rank) == ("deadlock", 1)


def test_the_rank_that_holds_up_the_rest_is_named_once(profile_of):
    waiting = collective("MPI_Allreduce", 3, seconds=4)
    waiting.perf = {"calc_s": 6, "mpi_s": 4}
    found = findings(profile_of(waiting, waiting, computing()))
    assert [(it.kind, it.seconds) for it in found if it.rank == 2] == [("held_up", 4)]


@pytest.mark.parametrize(
    "tasks",
    [
        pytest.param([inside("MPI_Recv", 1, seconds=0.5), computing()], id="a short wait"),
        pytest.param([inside("MPI_Recv", 1, [Row("MPI_Recv", 3)]), computing([Row("MPI_Send")])], id="a usual wait"),
        pytest.param([inside("MPI_Recv", 1), Task(wall=10, state="running", extra='<idle seconds="0"/>')], id="busy"),
        pytest.param([inside("MPI_Recv", 1, seconds=2, state="dead"), computing(state="dead")], id="a slow launcher"),
        pytest.param([inside("MPI_Isend", peer, seconds=0, state="dead") for peer in (1, 0)], id="nonblocking"),
        pytest.param([inside("MPI_Send", 1, seconds=0, state="dead"), Task(wall=10)], id="a last send"),
    ],
)
def test_a_job_that_may_be_making_progress_is_not_hung(profile_of, tasks):
    assert hung(profile_of(*tasks)) is None


def on_communicator(task, identity):
    record = f'<communicator id="1" size="2" family="1" identity="{identity}" members="0-1:1"/>'
    task.extra = f"<communicators>{record}</communicators>" + task.extra.replace(" comm_size", ' comm="1" comm_size')
    return task


def test_one_collective_on_two_communicators_is_a_deadlock(profile_of):
    tasks = [on_communicator(collective("MPI_Barrier", 2, "0-1:1"), identity) for identity in (1, 2)]
    for task, other in zip(tasks, (2, 1), strict=True):
        task.extra = task.extra.replace("/></", f'/><communicator id="2" size="2" family="1" identity="{other}"/></')
    finding = hung(profile_of(*tasks))
    assert finding.kind == "deadlock" and "made that call on another communicator" in finding.problem


def test_a_skipped_nonblocking_collective_is_a_deadlock(profile_of):
    finding = hung(profile_of(inside("MPI_Wait", rows=[Row("MPI_Ialltoall")]), inside("MPI_Recv", 0)))
    assert finding.kind == "deadlock" and "0 -> 1 -> 0" in finding.problem


def test_roots_that_differ_are_a_deadlock_but_one_long_collective_is_none(profile_of):
    finding = hung(profile_of(*(collective("MPI_Bcast", 3, peer=root) for root in (0, 0, 1))))
    assert (finding.kind, finding.rank) == ("deadlock", 2) and "disagree on its root" in finding.problem
    assert hung(profile_of(*[collective("MPI_Bcast", 3, peer=0)] * 3)) is None
