"""Known answers for traffic, message sizes and the timeline."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from ipm.analyses.message_sizes import Fit, fit_transfers, size_distribution, transfer_times
from ipm.analyses.timeline import job_timeline
from ipm.analyses.traffic import NodeSplit, alltoall_bytes, node_links, node_split, rank_links, traffic_pattern
from page_samples import halo_job, timeline, transfers
from profile_xml import Row, Task

quick = settings(
    derandomize=True, deadline=None, max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
SIZES = 8.0 * 2 ** np.arange(22)


def region(profile, name):
    return [each.name for each in profile.regions].index(name)


def split_of(profile):
    return node_split(node_links(profile, rank_links(profile)))


def test_a_region_has_the_traffic_of_those_nested_in_it(profile_of):
    profile = profile_of(halo_job())
    patterns = {name: str(traffic_pattern(profile, region(profile, name))) for name in ("step", "step/halo", "output")}
    assert patterns == {"step": "2-D grid, 6 x 6", "step/halo": "2-D grid, 6 x 6", "output": "none"}


def test_with_two_rows_a_host_a_quarter_of_a_halo_leaves_the_node(profile_of):
    split = split_of(profile_of(halo_job()))
    a_link = sum(row.size * row.count for row in transfers(0, 1, 1))
    assert split == NodeSplit(108 * a_link, 36 * a_link)


def test_traffic_to_an_absent_rank_is_on_no_known_node(profile_of):
    rows = [Row("MPI_Send", 1.0, 1, size, peer) for size, peer in ((1, 0), (10, 1), (100, 2), (1000, -3))]
    profile = profile_of([Task(rows=rows), Task(wall=1.0, host="other")], ranks=3, partial=True)
    assert split_of(profile) == NodeSplit(1, 10)


@pytest.mark.parametrize(("block", "name"), [(200, "ring"), (300, "all-to-all")])
def test_alltoall_names_the_pattern_where_it_moves_more(profile_of, block, name):
    rows = [[Row("MPI_Send", 1.0, 1, 1000, (rank + 1) % 4), Row("MPI_Alltoall", 1.0, 1, block)] for rank in range(4)]
    assert traffic_pattern(profile_of([Task(rows=own) for own in rows])).name == name


def test_setting_up_an_alltoall_sends_nothing(profile_of):
    calls = ("MPI_Alltoall_init", "MPI_Alltoallv_init", "MPI_Ialltoall", "MPI_Ialltoallw")
    rows = [Row(call, 1.0, 1, 10**power) for power, call in enumerate(calls)]
    assert alltoall_bytes(profile_of([Task(rows=rows)] * 2)) == 2 * (2 * 100 + 1000)


def test_empty_messages_have_a_pattern_too(profile_of):
    tasks = [Task(rows=[Row("MPI_Send", 1.0, 5, 0, (rank + 1) % 5)]) for rank in range(5)]
    assert traffic_pattern(profile_of(tasks)).name == "ring"


@quick
@given(st.lists(st.tuples(st.integers(0, 2**40), st.integers(1, 1000)), min_size=1, max_size=20))
@example([(2**31, 1), (2**32, 2)])
def test_every_message_is_in_the_class_of_its_size(profile_of, messages):
    rows = [Row("MPI_Send", 1.0, count, size, 0) for size, count in messages]
    no_messages = [Row("MPI_Wait", 1.0), Row("MPI_Send", 1.0, peer=-2), Row("write", 1.0, size=8, file="/a")]
    found = size_distribution(profile_of([Task(rows=rows + no_messages)]))
    expected = Counter()
    for size, count in messages:
        expected[(1 << size.bit_length()) // 2] += count
    assert dict(zip(found.size.tolist(), found.count.tolist(), strict=True)) == expected
    assert found.bytes.sum() == sum(size * count for size, count in messages)


def test_latency_and_bandwidth_are_fitted_within_and_between_nodes(profile_of):
    profile = profile_of(halo_job())
    within, between = (transfer_times(profile, between_nodes=between).fit for between in (False, True))
    assert (within.latency_s, within.bandwidth_mb_per_s) == pytest.approx((1e-6, 8000), rel=0.01)
    assert (between.latency_s, between.bandwidth_mb_per_s) == pytest.approx((5e-6, 1000), rel=0.01)


def test_a_ping_pong_gives_the_one_way_latency_and_nonblocking_calls_have_no_say(profile_of):
    latencies = {"MPI_Send": 0.2e-6, "MPI_Recv": 3.8e-6, "MPI_Isend": 1e-8, "MPI_Irecv": 1e-8}
    rows = [row for call, latency_s in latencies.items() for row in transfers(1, latency_s, 1e9, call=call)]
    fit = transfer_times(profile_of([Task(rows=rows), Task(wall=1.0)])).fit
    assert (fit.latency_s, fit.bandwidth_mb_per_s) == pytest.approx((2e-6, 1000), rel=0.01)


@quick
@given(st.floats(2e-7, 2e-5), st.floats(100, 50_000), st.integers(0, 99))
def test_a_fit_sees_through_noise(latency_s, mb_per_s, seed):
    noise = np.random.default_rng(seed).uniform(0.95, 1.05, len(SIZES))
    fit = fit_transfers(SIZES, (latency_s + SIZES / (1e6 * mb_per_s)) * noise)
    assert (fit.latency_s, fit.bandwidth_mb_per_s) == pytest.approx((latency_s, mb_per_s), rel=0.08)


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([], Fit(None, None)),
        ([1e6], Fit(None, None)),
        ([8, 16, 32], Fit(pytest.approx(1e-6, rel=0.02), None)),
        ([1e6, 4e6, 16e6], Fit(None, pytest.approx(1000))),
    ],
)
def test_a_term_that_the_sizes_do_not_show_is_unknown(sizes, expected):
    sizes = np.array(sizes, float)
    assert fit_transfers(sizes, 1e-6 + sizes / 1e9) == expected


def test_ranks_with_different_steps_share_one_axis(profile_of):
    short = Task(wall=0.003, extra=timeline(0.001, mpi=[100, 200, 300], io=[0, 500]))
    long = Task(wall=0.005, extra=timeline(0.002, lbst=[0, 0, 1000]))
    line = job_timeline(profile_of([short, long]))
    assert line.step_s == 0.002
    assert 1e6 * line.part_s["mpi"] == pytest.approx(np.array([[300, 300, 0], [0, 0, 0]]))
    assert 1e6 * line.part_s["calc"] == pytest.approx(np.array([[1200, 700, 0], [2000, 2000, 0]]), abs=1e-6)


@quick
@given(st.lists(st.tuples(st.integers(0, 6), st.lists(st.integers(0, 1000), min_size=1, max_size=64)), min_size=1))
def test_a_timeline_keeps_each_ranks_totals(profile_of, ranks):
    steps = [0.001 * 2**power for power, _ in ranks]
    tasks = [
        Task(wall=step_s * len(mpi), extra=timeline(step_s, mpi=mpi))
        for step_s, (_, mpi) in zip(steps, ranks, strict=True)
    ]
    line = job_timeline(profile_of(tasks))
    assert line.part_s["mpi"].sum(axis=1) == pytest.approx([sum(mpi) / 1e6 for _, mpi in ranks])
    assert (line.part_s["calc"] + line.part_s["mpi"]).sum(axis=1) == pytest.approx([task.wall for task in tasks])


def test_a_profile_without_timelines_has_none(profile_of):
    assert job_timeline(profile_of([Task(wall=1.0)])) is None
