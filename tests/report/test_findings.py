"""Waits and findings on profiles whose right answers follow from how they were built. Every job lasts 100 s."""

import pytest
from profile_xml import Row, Task

MB = 2**20
OF_THE_WHOLE_RUN = ("starved", "slow_host", "distorted", "communication_bound", "sleeping")


def job(*ranks_rows, **task):
    return [Task({"work": 100}, [in_work(row) for row in rows], **task) for rows in ranks_rows]


def in_work(row):
    row.region = row.region or "work"
    return row


def both(*rows):
    return job(rows, rows)


def reduce(seconds, count=100, size=8, **row):
    return Row("MPI_Allreduce", seconds, count, size, **{"least": min(seconds / count, 1e-5), **row})


def exchange(seconds, count, size):
    """Both ranks post, send and wait."""
    return job(
        *(
            [
                Row("MPI_Irecv", 0, count, size, peer),
                Row("MPI_Isend", 0, count, size, peer),
                Row("MPI_Waitall", seconds, count),
            ]
            for peer in (1, 0)
        )
    )


def write(seconds, count=10, size=100 * MB):
    return Row("write", seconds, count, size, file="/out")


def text(seconds):
    return Row("fprintf", seconds, 10**7, 200, file="/out")


def queued(seconds, cpu_share):
    return {"cpu_share": cpu_share, "perf": {"queued_s": seconds}}


def hosts(slow_wait_s):
    return job(*[[reduce(20.001)]] * 4) + job(*[[reduce(slow_wait_s + 0.001)]] * 2, host="node01")


# For each kind: the job that has it, the rank and seconds to blame, and a healthy twin.
CASES = {
    "late_rank": (job([reduce(40.001)], [reduce(0.001)]), 1, 20, job([reduce(8.001)], [reduce(0.001)])),
    "serial_io": (job([write(30)], [reduce(30)], [reduce(30)]), 0, 20, both(write(10))),
    "moving_imbalance": (job([reduce(30)], [reduce(29)]), 1, 29.5, both(reduce(3))),
    "tiny_messages": (exchange(20, 2 * 10**6, 64), 0, 20, exchange(4, 2 * 10**6, 64)),
    "latency_bound_reductions": (both(reduce(20, 10**6)), 0, 20, both(reduce(20, 10**6, 4096))),
    "late_sender": (
        job([Row("MPI_Recv", 31, 100, 8, 1), Row("MPI_Send", 0, 100, 8, 1)], [Row("MPI_Recv", 29, 100, 8, 0)]),
        1,
        30,
        both(Row("MPI_Recv", 30, 10**6, 32768, 0)),
    ),
    "bandwidth_bound": (exchange(20, 10**4, 8 * MB), 0, 20, exchange(2, 10**3, 8 * MB)),
    "small_io": (both(write(20, 10**6, 100)), 0, 20, both(write(20, 10**6, 8192))),
    "metadata": (both(write(10), Row("fsync", 20, 50, file="/out")), 0, 20, both(write(20), Row("fsync", 5, 50))),
    "polling": (
        both(Row("MPI_Irecv", 0, 10, 8, 0), Row("MPI_Test", 20, 10**7)),
        0,
        20.2,
        both(Row("MPI_Irecv", 0, 10**6, 8192, 0), Row("MPI_Test", 20, 10**7)),
    ),
    "setup_churn": (both(Row("MPI_Type_vector", 20, 10**6)), 0, 20, both(Row("MPI_Type_vector", 20, 10))),
    "io_bound": (both(write(40)), 0, 40, both(write(20))),
    "formatting": (both(text(20)), 0, 20, both(text(2))),
    "communication_bound": (exchange(60, 4 * 10**6, 16384), 0, 60, exchange(30, 2 * 10**6, 16384)),
    "sleeping": (job([], [], **queued(0, 0.2)), 0, 80, job([], [], **queued(0, 0.85))),
    "starved": (job([]) + job([], cpu_share=0.5), 1, 25, job([], [], cpu_share=0.85)),
    "slow_host": (hosts(0), 4, 20 * 4 / 6, hosts(15)),
    "distorted": (both(Row("MPI_Comm_rank", 1, 2 * 10**8)), 0, 4, both(Row("MPI_Comm_rank", 1, 5 * 10**7))),
}


# Fewer file calls also spare the profiler its 20 ns for each. Cold caches add 0.2% of CALC to its cost.
PROFILING_S = {"small_io": 0.02 + 0.16, "formatting": 0.2 + 0.16, "distorted": 0.198}


@pytest.mark.parametrize("kind", CASES)
def test_a_problem_gets_its_one_finding(tables_of, kind):
    tasks, rank, seconds, _ = CASES[kind]
    (finding,) = tables_of(tasks).findings
    assert (finding["kind"], finding["rank"]) == (kind, rank)
    assert finding["seconds"] == pytest.approx(seconds + PROFILING_S.get(kind, 0), rel=1e-3)
    assert finding["region"] == ("ipm_main" if kind in OF_THE_WHOLE_RUN else "work")
    assert f"rank {rank}" in finding["text"].lower()


@pytest.mark.parametrize("kind", CASES)
def test_its_twin_does_not(tables_of, kind):
    others = ["moving_imbalance"] if kind == "slow_host" else []
    assert [finding["kind"] for finding in tables_of(CASES[kind][3]).findings] == others


def blamed(tables):
    return [(row["kind"], row["region"], row["rank"], round(row["seconds"], 1)) for row in tables.findings]


def waits(tables):
    return [round(row["wait_s"], 1) for row in tables.breakdown if row["region"] == "ipm_main"]


@pytest.mark.parametrize(
    ("waiter", "other", "expected"),
    [
        ([reduce(21, size=MB)], [reduce(1, size=MB)], 20),
        ([reduce(20, site="0+1")], [reduce(0.001, site="0+2")], 20),
        ([Row("MPI_Alltoallv", 21, 100, MB)], [Row("MPI_Alltoallv", 1, 100, 2 * MB)], 20),
        ([Row("MPI_Recv", 20, 100, 8, 1)], [Row("MPI_Send", 0, 100, 8, 0)], 20),
        ([Row("MPI_Recv", 5, 10**6, 8, 1, least=1e-7, greatest=4)], [], 4),
        ([Row("MPI_Irecv", 0, 100, 8, 1), Row("MPI_Wait", 20, 100)], [Row("MPI_Send", 0, 100, 8, 0)], 20),
        ([Row("MPI_Bcast", 20, 100, 8, 1)], [Row("MPI_Bcast", 0, 100, 8, 1)], 20),
        ([Row("MPI_Ssend", 20, 100, 8, 1)], [Row("MPI_Recv", 0, 100, 8, 0)], 20),
        ([Row("MPI_Recv", 20, 100, 500 * MB, 1)], [Row("MPI_Send", 20, 100, 500 * MB, 0)], 0),
        ([Row("MPI_Barrier", 20, 100)], [Row("MPI_Barrier", 0, 100)], 0),
    ],
)
def test_waiting_is_told_from_transfer(tables_of, waiter, other, expected):
    assert waits(tables_of(job(waiter, other))) == [expected, 0]


@pytest.mark.parametrize("regions", [("physics", "output"), ("", "")])
def test_serial_io_does_not_hide_a_late_rank(tables_of, regions):
    physics, output = regions
    walls = {physics: 60, output: 40} if physics else {}
    rows = (
        [
            reduce(30, region=physics, site="0+1"),
            Row("write", 30, 1, MB, region=output),
            Row("MPI_Barrier", region=output),
        ],
        [reduce(0, region=physics, site="0+1"), Row("MPI_Barrier", 30, region=output)],
    )
    tables = tables_of([Task(walls, own, wall=100) for own in rows])
    assert tables.efficiency[0]["load_balance"] == 1
    assert sorted(blamed(tables)) == [
        ("late_rank", physics or "ipm_noregion", 1, 15),
        ("serial_io", output or "ipm_noregion", 0, 15),
    ]


def test_two_ranks_late_at_two_sites(tables_of):
    tasks = job([reduce(40, site="0+a"), reduce(0, site="0+b")], [reduce(0, site="0+a"), reduce(38, site="0+b")])
    tables = tables_of(tasks)
    assert blamed(tables) == [("late_rank", "work", 1, 20), ("late_rank", "work", 0, 19)]
    assert [row["site"] for row in tables.findings] == ["solver+0xa", "solver+0xb"]


def test_the_region_with_the_work_is_named_not_the_one_with_the_wait(tables_of):
    tasks = [
        Task({"work": 50, "sync": 50}, [Row("MPI_Barrier", 40, region="sync")]),
        Task({"work": 90, "sync": 10}, [Row("MPI_Barrier", 0, region="sync")]),
    ]
    assert blamed(tables_of(tasks)) == [("late_rank", "work", 1, 20)]


def test_small_imbalances_add_up_in_the_region_around_them(tables_of):
    parts = [f"step/{number}" for number in range(10)]
    walls = {"step": 100, **dict.fromkeys(parts, 10)}
    tasks = [Task(walls, [Row("MPI_Barrier", wait, region=part) for part in parts]) for wait in (0, 4)]
    assert blamed(tables_of(tasks)) == [("late_rank", "step", 0, 20)]


def test_ranks_that_never_meet_wait_in_finalize(tables_of):
    (finding,) = tables_of([Task(wall=60), Task(wall=100)]).findings
    assert (finding["rank"], finding["seconds"], "MPI_Finalize" in finding["text"]) == (1, 20, True)


def test_different_work_that_holds_nobody_up_is_healthy(tables_of):
    assert tables_of([Task({"ocean": 80, "ice": 20}), Task({"ocean": 20, "ice": 80})]).findings == []


def test_a_rank_that_is_late_by_sleeping_is_blamed_once(tables_of):
    assert blamed(tables_of(job([reduce(60)]) + job([reduce(0)], cpu_share=0.4))) == [("late_rank", "work", 1, 30)]


def test_sleep_that_all_ranks_have_is_told_from_that_of_a_late_rank(tables_of):
    tables = tables_of(job([reduce(20)], **queued(0, 0.7)) + job([reduce(0)], **queued(0, 0.5)))
    assert blamed(tables) == [("sleeping", "ipm_main", 1, 30), ("late_rank", "work", 1, 10)]
    assert "It sleeps for 20.0 s longer" in tables.findings[1]["text"]


def test_ranks_that_share_a_core_wait_for_that_reason(tables_of):
    tasks = job(*([Row("MPI_Recv", 90, 10**4, 8, peer)] for peer in (1, 0)), cpu_share=0.5)
    assert blamed(tables_of(tasks)) == [("starved", "ipm_main", 0, 94.9)]


def test_a_late_rank_is_found_where_each_rank_has_its_own_region(tables_of):
    waits_s = [0.001 if rank == 150 else 30 for rank in range(300)]
    tasks = [Task({f"part {rank}": 100 - wait}, [reduce(wait)]) for rank, wait in enumerate(waits_s)]
    assert [(kind, rank, seconds) for kind, _, rank, seconds in blamed(tables_of(tasks))] == [("late_rank", 150, 29.9)]


def test_many_quick_barriers_are_latency_not_imbalance(tables_of):
    assert blamed(tables_of(both(Row("MPI_Barrier", 20, 10**7)))) == [("latency_bound_reductions", "work", 0, 20)]


def test_nobody_is_blamed_for_noise_in_a_very_short_job(tables_of):
    tasks = [Task(rows=[Row("MPI_Barrier", wait)], wall=0.01, cpu_share=0.3) for wait in (0.009, 0)]
    (finding,) = tables_of(tasks).findings
    assert (finding["kind"], finding["rank"]) == ("little_work", None) and "too short" in finding["text"]


def test_one_slow_communicator_is_not_blamed_for_many_quick_types(tables_of):
    assert tables_of(both(Row("MPI_Comm_split", 20), Row("MPI_Type_vector", 0.1, 10**4))).findings == []


def test_lost_ranks_and_detail_always_show(tables_of):
    task = Task(rows=[Row("MPI_Send", 0, 5, extra={"folded": 2})], wall=100, extra='<lost what="size" count="5"/>')
    (finding,) = tables_of([task], ranks=4, partial=True).findings
    assert finding["kind"] == "distorted"
    assert all(words in finding["text"] for words in ("Ranks 1-3 of 4: missing", "5 calls lost", "MPI_Send"))


@pytest.mark.parametrize(
    ("tasks", "expected"),
    [
        (job([], [], **queued(0.1, 0.01)), [("sleeping", "ipm_main", 0, 98.9)]),
        (job([], [], **queued(50, 0.5)), [("starved", "ipm_main", 0, 50)]),
        # Sleepers on too few cores: the scheduler delays each reduction a little.
        (job(*[[reduce(15, 3000)]] * 4, **queued(10, 0.05)), [("sleeping", "ipm_main", 0, 85)]),
        (job(*[[reduce(60)]] * 4, **queued(30, 0.3)), [("moving_imbalance", "work", 0, 60)]),
        (
            job(*[[reduce(80)]] * 3, **queued(50, 0.3)) + job([reduce(0)], **queued(1, 0.01)),
            [("late_rank", "work", 3, 60)],
        ),
    ],
)
def test_only_a_rank_that_wants_a_cpu_is_starved(tables_of, tasks, expected):
    assert blamed(tables_of(tasks)) == expected


def test_stalls_on_crowded_cores_do_not_hide_tiny_messages(tables_of):
    rows = [Row("MPI_Bcast", 2, 10**5, 16, 0), Row("MPI_Comm_split", 90, 10**2)]
    assert "tiny_messages" in [row["kind"] for row in tables_of(job(rows, rows, **queued(50, 0.5))).findings]
    assert "tiny_messages" not in [row["kind"] for row in tables_of(job(rows, rows, **queued(0, 1))).findings]


def test_a_sendrecv_that_sends_to_nobody_still_waits_for_its_message(tables_of):
    edge = [Row("MPI_Sendrecv", 40, 100, 0, -2), Row("MPI_Send", 0, 100, 0, -2)]
    tables = tables_of(job(edge, [Row("MPI_Sendrecv", 0.0001, 100, 8, 0)]))
    assert waits(tables) == [40, 0]
    assert blamed(tables) == [("late_rank", "work", 1, 20)]


def test_waiting_in_a_send_blames_the_receiver(tables_of):
    tasks = job([Row("MPI_Ssend", 31, 100, 8, 1)], [Row("MPI_Ssend", 29, 100, 8, 0)])
    assert blamed(tables_of(tasks)) == [("late_receiver", "work", 1, 30)]


def test_a_terse_profile_does_not_take_other_threads_calls_for_wall_time(tables_of):
    rows = [Row("MPI_Recv", 90, 10, 8, 0, thread=1), write(1, 1, 10**6), Row("write", 3, 3, 10**6, thread=1)]
    tables = tables_of(job(rows, rows, perf={"threads": 2}), terse=True)
    assert tables.findings == []
    assert tables.breakdown[0]["io_mb_per_s"] == pytest.approx(1)


@pytest.mark.parametrize(("comm_size", "is_found"), [(1, False), (2, True)])
def test_a_collective_on_one_rank_is_not_bound_by_bandwidth(tables_of, comm_size, is_found):
    tables = tables_of(both(Row("MPI_Alltoall", 20, 10**4, 8 * MB, comm_size=comm_size)))
    assert any(row["kind"] == "bandwidth_bound" for row in tables.findings) == is_found


def test_a_call_that_never_returned_is_waiting(tables_of):
    calling = '<calling call="MPI_Recv" orank="1" region="0" tid="0" seconds="30"/>'
    stuck = Task(
        rows=[Row("MPI_Init")], wall=100, state="dead", perf={"calc_s": 70, "mpi_s": 30, "mtime": 30}, extra=calling
    )
    assert waits(tables_of([stuck, Task(wall=100, state="dead")], partial=True)) == [30, 0]


@pytest.mark.parametrize(("queued_s", "kind", "seconds"), [(0, "late_rank", 20), (40, "starved", 40)])
def test_a_rank_that_is_late_for_lack_of_a_cpu_is_not_told_to_shed_work(tables_of, queued_s, kind, seconds):
    tasks = job([reduce(40)], **queued(0, 1)) + job([reduce(0)], **queued(queued_s, 1 - queued_s / 100))
    assert [(found, rank, stake) for found, _, rank, stake in blamed(tables_of(tasks))] == [(kind, 1, seconds)]


def test_lack_of_a_cpu_during_file_io_is_not_all_put_down_to_calc(tables_of):
    _, finding = tables_of(job([write(50)], **queued(60, 0.4))).findings
    assert (finding["kind"], finding["seconds"]) == ("starved", pytest.approx(30))
    assert "only 40.0%" in finding["text"]


def test_tiny_messages_that_crowded_cores_slow_down_are_still_found(tables_of):
    rows = [Row("MPI_Bcast", 85, 3 * 10**5, 16, 0)]
    assert tables_of(job(rows, rows, **queued(50, 0.5))).findings[0]["kind"] == "tiny_messages"
