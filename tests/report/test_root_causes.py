"""Whom the waiting is traced to, in profiles whose cause is known from how they were built. Jobs last 100 s."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ipm.analyses import findings
from ipm.analyses.account.teams import components
from ipm.readers import read_profile
from numpy import array
from profile_xml import Row, Task
from recordings.jobs import JOBS, recording

MB = 2**20


def first(tables):
    found = tables.findings[0]
    return found["kind"], found["rank"], round(found["seconds"], 1)


def reduce(seconds, **row):
    return Row("MPI_Allreduce", seconds + 0.001, 100, 8, least=1e-5, **row)


def on_communicators(tasks, members):
    """Puts each rank's collectives on the one of these that it belongs to."""
    for family, (name, ranks) in enumerate(members.items(), 1):
        record = f'<communicator id="1" size="{len(ranks)}" family="{family}" identity="{family}" name="{name}"/>'
        for rank in ranks:
            tasks[rank].extra = f"<communicators>{record}</communicators>"
            for row in (row for row in tasks[rank].rows if row.call == "MPI_Allreduce"):
                row.comm_size, row.extra = len(ranks), {"comm": 1}
    return tasks


def neighbours(rank, ranks):
    return [peer for peer in (rank - 1, rank + 1) if 0 <= peer < ranks]


def halo(rank, ranks, waiting_s):
    posts = [Row(call, 0, 100, 800, peer) for peer in neighbours(rank, ranks) for call in ("MPI_Irecv", "MPI_Isend")]
    return [*posts, Row("MPI_Waitall", waiting_s, 100)]


WAYS_TO_WAIT = {
    "neighbours": halo,
    "sendrecv": lambda rank, ranks, seconds: [Row("MPI_Sendrecv", seconds, 100, 800, (rank + 1) % ranks)],
    "polling": lambda rank, ranks, seconds: [*halo(rank, ranks, 0), Row("MPI_Test", seconds, 100 + 10**5 * seconds)],
    "nonblocking collective": lambda _, __, seconds: [Row("MPI_Ialltoall", 0, 100, 8), Row("MPI_Wait", seconds, 100)],
    "collective I/O": lambda _, __, seconds: [Row("MPI_File_write_at_all", 1 + seconds, 100, MB, file="/out")],
}


@pytest.mark.parametrize("way", WAYS_TO_WAIT)
def test_waiting_is_followed_to_the_rank_that_waits_for_no_one(tables_of, way):
    tables = tables_of([Task(rows=WAYS_TO_WAIT[way](rank, 16, 40 * (rank != 11)), wall=100) for rank in range(16)])
    assert first(tables) == ("late_rank", 11, pytest.approx(37.5, rel=0.01))
    assert sum(row["seconds"] for row in tables.findings[1:]) < 0.1


def test_the_sleep_in_a_polling_loop_is_waiting(tables_of):
    def task(rank, polls, cpu_share):
        rows = [*halo(rank, 4, 0), Row("MPI_Test", polls * 1e-6, polls)]
        return Task(rows=rows, wall=100, cpu_share=cpu_share, perf={"queued_s": 0})

    tables = tables_of([task(rank, 100, 1) if rank == 2 else task(rank, 40_000, 0.6) for rank in range(4)])
    assert first(tables) == ("late_rank", 2, 30)
    assert {row["cause"]: row["seconds"] for row in tables.account}["polling"] == pytest.approx(30, rel=0.01)


def test_of_two_communicators_of_one_size_only_the_uneven_one_has_a_late_rank(tables_of):
    """Ranks 0 to 3 are the busiest of the job, and nobody waits for them."""
    waits_s = [0, 0, 0, 0, 62, 2, 62, 62]
    tasks = on_communicators(
        [Task(rows=[reduce(it)], wall=100) for it in waits_s], {"even": range(4), "odd": range(4, 8)}
    )
    tables = tables_of(tasks)
    assert [(row["kind"], row["rank"]) for row in tables.findings] == [("late_rank", 5)]


def test_a_late_rank_in_the_longer_team_costs_as_much_as_that_team_outlasts_the_other(tables_of):
    tasks = [Task(rows=[reduce(0)], wall=50) for _ in range(4)] + [
        Task(rows=[reduce(it)], wall=100) for it in (80, 0, 80, 80)
    ]
    tables = tables_of(on_communicators(tasks, {"short": range(4), "long": range(4, 8)}))
    assert first(tables) == ("late_rank", 5, 50)


def test_a_slower_model_is_named_as_a_group_with_the_ranks_that_it_needs(tables_of):
    def task(rank):
        coupling = Row("MPI_Sendrecv", 50 * (rank < 4), 100, 800, (rank + 4) % 8)
        return Task(rows=[reduce(0), coupling], wall=100)

    (finding,) = tables_of(
        on_communicators(list(map(task, range(8))), {"ice": range(4), "ocean": range(4, 8)})
    ).findings
    assert (finding["kind"], finding["rank"], finding["seconds"]) == ("late_rank", 4, pytest.approx(25, rel=0.01))
    assert all(words in finding["text"] for words in ("ranks 4-7", "communicator ocean", "about 5 of the 8 ranks"))


@pytest.mark.parametrize(("slow_s", "expected"), [(0, []), (45, [("late_rank", 3, 30)])])
def test_a_master_waits_by_design(tables_of, slow_s, expected):
    master = [
        Row(call, 33 * (call == "MPI_Recv"), 100, 8, peer) for call in ("MPI_Recv", "MPI_Send") for peer in (1, 2, 3)
    ]
    workers = [[Row("MPI_Send", 0, 100, 8, 0), Row("MPI_Recv", slow_s * (rank != 3), 100, 8, 0)] for rank in (1, 2, 3)]
    found = tables_of([Task(rows=rows, wall=100) for rows in (master, *workers)]).findings
    assert [(row["kind"], row["rank"], round(row["seconds"])) for row in found] == expected


def test_ranks_that_take_turns_at_being_late_for_an_exchange_are_no_late_senders(tables_of):
    assert first(tables_of([Task(rows=halo(rank, 4, 30 - rank), wall=100) for rank in range(4)]))[:2] == (
        "moving_imbalance",
        3,
    )


def test_a_token_that_goes_round_is_said_to_serialise_its_ranks(tables_of):
    rows = (
        [Row("MPI_Recv", 75, 100, 8, (rank - 1) % 4), Row("MPI_Send", 0, 100, 8, (rank + 1) % 4)] for rank in range(4)
    )
    (finding,) = tables_of([Task(rows=own, wall=100) for own in rows]).findings
    assert (finding["kind"], round(finding["seconds"])) == ("late_sender", 75)
    assert "Ranks 0-3 wait for each other" in finding["text"]


def test_a_pipeline_is_one_finding(tables_of):
    def task(rank):
        turn = [Row("MPI_Recv", 25 * rank, 100, 8, rank - 1)] if rank else []
        return Task(rows=[*turn, reduce(75 - 25 * rank)], wall=100)

    (finding,) = tables_of(list(map(task, range(4)))).findings
    assert (finding["kind"], finding["rank"], round(finding["seconds"])) == ("late_sender", 0, 75)
    assert "one after another, from rank 0 to rank 3" in finding["text"]


def test_ranks_that_write_in_turns_have_serial_io(tables_of):
    rows = [Row("pwrite", 20, 100, MB, file="/out"), Row("MPI_Barrier", 60, 400, least=1e-6)]
    assert first(tables_of([Task(rows=rows, wall=100)] * 4))[::2] == ("serial_io", 60)


def test_ranks_that_are_late_in_different_phases_have_a_finding_each(tables_of):
    def task(rank):
        phases = [reduce(40 * (rank != 1), site="0+a"), reduce(30 * (rank != 2), site="0+b")]
        return Task(rows=phases, wall=100)

    found = tables_of(list(map(task, range(4)))).findings
    assert [(row["kind"], row["rank"]) for row in found] == [("late_rank", 1), ("late_rank", 2)]
    assert [row["seconds"] for row in found] == pytest.approx([30, 22.5], rel=0.01)


def test_the_order_of_the_rules_makes_no_difference(monkeypatch):
    profiles = [read_profile(recording(name)) for name in JOBS if not name.startswith("healthy")]
    expected = [findings.findings(profile) for profile in profiles]
    for order in (findings.RULES[::-1], random.Random(1).sample(findings.RULES, len(findings.RULES))):
        monkeypatch.setattr(findings, "RULES", order)
        assert [findings.findings(profile) for profile in profiles] == expected


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), min_size=1, max_size=25))
def test_components_are_those_that_joining_sets_gives(edges):
    sets = [{node} for node in range(20)]
    for one, other in edges:
        for node in (joined := sets[one] | sets[other]):
            sets[node] = joined
    assert components(20, *array(edges).T).tolist() == [min(members) for members in sets]
