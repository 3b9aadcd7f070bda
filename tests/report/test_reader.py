"""Reading format 1, whole or with only what the format requires."""

import gzip
import math
import re
from collections import Counter

import ipm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.readers import read_profile
from ipm.readers.call_names import call_from_name
from ipm.readers.xml import to_columns
from ipm.tables import TABLE_NAMES
from profile_xml import Row, Task, profile_xml, write_profile

JOB = [
    Task(
        {"step": 10.0, "step/hälo": 2.0},
        [
            Row("MPI_Send", 1.5, count=10, size=800, peer=1, region="step/hälo", site="1+3fa0 0+12b6"),
            Row("write", 0.5, count=2, size=64, file="/out.dat"),
        ],
    ),
    Task({"other": 1.0, "step": 9.0, "step/hälo": 3.0}, [Row("MPI_Recv", 2.5, 10, 800, 0, "step/hälo")]),
]
MINIMAL = """<ipm_job_profile format="1"><task mpi_rank="0"><regions>
<region id="1" label="halo" wtime="4"><hpm><counter name="flops">4000000</counter></hpm>
<func name="MPI_Send" count="10" bytes="8000">1.5</func></region></regions>
<hash><hent call="MPI_Send" bytes="512" total_bytes="8000" orank="1" region="1" count="10">1.5 0.1 0.2</hent></hash>
<traffic><sent region="1" orank="1" count="10" total_bytes="8000"/></traffic></task></ipm_job_profile>"""


def all_tables(tables):
    return {name: tables.table(name) for name in TABLE_NAMES}


def pick(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_regions_match_across_ranks_by_label_not_id(tables_of):
    assert pick(tables_of(JOB).calls, "rank", "region", "call", "count", "bytes", "seconds") == [
        (0, "ipm_noregion", "write", 2, 128, 0.5),
        (0, "hälo", "MPI_Send", 10, 8000, 1.5),
        (1, "hälo", "MPI_Recv", 10, 8000, 2.5),
    ]


def test_regions_of_one_rank_that_share_a_label_and_parent_are_one(tables_of):
    """A program may itself name a region ipm_noregion."""
    regions = {"ipm_noregion": 4, "a": 2, "a/b": 1, "twin": 1}
    rows = [Row("MPI_Barrier", 1, region="ipm_noregion"), Row("MPI_Barrier", 2)]
    xml = profile_xml([Task(regions, rows, wall=10, flops={"ipm_noregion": 7e9, "a/b": 3e9})])
    tables = tables_of(xml.replace(b'"twin"', b'"a"'))
    assert pick(tables.breakdown, "region", "wall_s", "calc_s", "lbst_s", "entries", "gflops") == [
        ("ipm_main", 10, 7, 3, 1, 1),
        ("ipm_noregion", 7, 4, 3, 2, 1),
        ("a", 3, 3, 0, 2, 1),
        ("b", 1, 1, 0, 1, 3),
    ]
    assert [row["load_balance"] for row in tables.efficiency] == [1] * 4


def test_a_terse_profile_gives_the_same_calls_and_no_waits(tables_of):
    columns = ("rank", "region", "call", "count", "bytes", "seconds")
    full, terse = pick(tables_of(JOB).calls, *columns), tables_of(JOB, terse=True)
    assert pick(terse.calls, *columns) == full
    assert terse.breakdown[0]["wait_s"] is None
    assert pick(terse.traffic, "source", "dest", "bytes") == [(0, 1, 8000)]


def test_a_minimal_profile_gives_whole_tables(tables_of):
    tables = tables_of(MINIMAL, peak_gflops=0.002)
    rows = {row["region"]: row for row in tables.breakdown}
    for region in ("ipm_main", "halo"):
        assert pick([rows[region]], "wall_s", "calc_s", "mpi_s", "io_s", "lbst_s") == [(4, 2.5, 1.5, 0, 0)]
        assert rows[region]["pct_peak"] == pytest.approx(50)
    assert pick(tables.calls, "count", "bytes", "seconds") == [(10, 8000, 1.5)]
    assert pick(tables.traffic, "region", "source", "dest", "count", "bytes") == [("halo", 0, 1, 10, 8000)]


@pytest.mark.parametrize("left_out", ["hash", "func", "traffic"])
def test_rows_and_totals_stand_in_for_each_other(tables_of, left_out):
    start, end = MINIMAL.index(f"<{left_out}"), MINIMAL.index(f"</{left_out}>") + len(left_out) + 3
    tables = tables_of(MINIMAL[:start] + MINIMAL[end:])
    assert pick(tables.calls, "region", "count", "bytes", "seconds") == [("halo", 10, 8000, 1.5)]
    assert pick(tables.traffic, "dest", "bytes") == [(1, 8000)]


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress,
        lambda xml: b"\xef\xbb\xbf" + xml,
        lambda xml: xml.replace(b"\n", b"\r\n"),
        lambda xml: b"\n \n" + xml + b"\n\n",
        lambda xml: xml.decode().replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda xml: gzip.compress(b"\xef\xbb\xbf" + xml.replace(b"\n", b"\r\n")),
        lambda xml: xml.replace(b'"', b"'"),
        lambda xml: xml.replace(b' call="MPI_Send" bytes="800"', b' bytes = "800" op="0" call="MPI&#95;Send"'),
        lambda xml: xml.replace(b"</hent>", b"</hent><!-- </hash> ]]> -->"),
        lambda xml: xml.replace(b"<hent ", b"<!-- a note --><hent ").replace(b"<site ", b"<future/><site "),
    ],
)
def test_how_a_file_was_saved_makes_no_difference(tables_of, saved):
    assert all_tables(tables_of(saved(profile_xml(JOB)))) == all_tables(tables_of(JOB))


@pytest.mark.parametrize("line_end", [b"", b"\n", b"\r\n"])
def test_traffic_keeps_large_counts_and_each_ranks_own_regions(tmp_path, line_end):
    regions = ("", "a", "b")
    flows = [(rank, regions[peer % 3], peer) for rank in range(3) for peer in range(100)]
    counts = {0: 10, 1: 10**16 + 1, 2: 2**53 + 1}
    tasks = [Task(dict.fromkeys(order, 1)) for order in ("ab", "ab", "ba")]
    for rank, region, peer in flows:
        tasks[rank].rows += [Row("MPI_Send", 0, counts[rank], 3, peer, region), Row("MPI_Recv", 0, 1, 7, peer, region)]
    xml = re.sub(rb"\n *", line_end, profile_xml(tasks)).replace(b'orank="99" count', b'orank="-3" count')
    (tmp_path / "p.xml").write_bytes(xml)
    profile = read_profile(tmp_path / "p.xml")

    def entries(table):
        return [(profile.regions[region].label, *rest) for region, *rest in zip(*vars(table).values(), strict=True)]

    flows = [(rank, region or "ipm_noregion", -3 if peer == 99 else peer) for rank, region, peer in flows]
    assert entries(profile.sent) == [(at, rank, peer, counts[rank], 3 * counts[rank]) for rank, at, peer in flows]
    assert entries(profile.received) == [(at, peer, rank, 1, 7) for rank, at, peer in flows]


def test_a_partial_profile_keeps_absent_ranks_and_open_calls(tmp_path):
    calling = '<calling call="MPI_Allreduce" region="1" callsite="1" seconds="12.5" comm_size="4" members="0-6:2"/>'
    timeline = '<timeline step_s="0.5"><mpi>1 2</mpi><io>0 3</io><lbst>4 0</lbst></timeline>'
    tasks = [
        Task({"a": 20}, [Row("MPI_Irecv", peer=4, site="0+10", extra={"pending": 1})], state="dead", extra=calling),
        Task(wall=1, rank=4, extra=timeline + '<idle seconds="0.5"/><lost what="site" count="3"/>'),
    ]
    xml = profile_xml(tasks, ranks=7, partial=True).replace(b"<task ", b'<absent ranks="2-3" why="damaged"/><task ', 1)
    (tmp_path / "p.xml").write_bytes(xml)
    profile = read_profile(tmp_path / "p.xml")
    assert profile.job.absent == {1: "missing", 2: "damaged", 3: "damaged", 5: "missing", 6: "missing"}
    assert profile.calling == [(0, call_from_name("MPI_Allreduce"), -1, 2, 0, 0, 12.5, 4, (range(0, 7, 2),), -1)]
    assert (profile.tasks.state.tolist(), profile.lost) == (["dead", "finished"], {"site": 3})
    assert math.isnan(profile.tasks.idle_s[0]) and profile.tasks.idle_s[1] == 0.5
    assert (profile.rows.pending.tolist(), profile.rows.unfinished.tolist()) == ([True, False], [False, True])
    assert {part: bins.tolist() for part, bins in profile.timelines[4].part_us.items()} == {
        "mpi": [1, 2],
        "io": [0, 3],
        "lbst": [4, 0],
    }


def test_other_threads_count_but_take_no_wall_time(tables_of):
    tables = tables_of([Task(rows=[Row("MPI_Send", 1, peer=0), Row("MPI_Send", 3, peer=0, thread=1)], wall=4)])
    assert pick(tables.calls, "count", "seconds") == [(2, 4)]
    assert pick(tables.breakdown, "calc_s", "mpi_s")[0] == (3, 1)


def test_sizes_beyond_a_float_stay_exact(tables_of):
    size = 2**53 + 1
    assert pick(tables_of([Task(rows=[Row("MPI_Send", 1, 3, size, 0)])]).calls, "bytes") == [(3 * size,)]


def test_deep_nesting_and_one_label_under_two_parents(tables_of):
    regions = {("r",) * depth: 1.0 for depth in range(1, 257)}
    tables = tables_of([Task(regions, [Row("MPI_Barrier", 0.25, region=("r",) * 256)])])
    assert [row["lbst_s"] for row in tables.breakdown if row["region"] != "ipm_noregion"] == [0.25] * 257


ROWS = st.builds(
    Row,
    call=st.sampled_from(["MPI_Send", "MPI_Recv", "MPI_Barrier", "MPI_Allreduce", "MPI_Waitall", "MPI_Test", "write"]),
    seconds=st.integers(0, 64).map(lambda eighths: eighths / 8),
    count=st.integers(1, 10**6),
    size=st.sampled_from([0, 8, 2**20, 2**33]),
    peer=st.integers(-3, 0),
    region=st.sampled_from(["", "a", "a/b", "b"]),
    site=st.sampled_from(["", "0+10", "1+20 0+30"]),
    thread=st.integers(0, 1),
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.lists(ROWS, max_size=12), min_size=1, max_size=4), st.booleans())
def test_any_profile_keeps_its_totals_and_spends_each_second_once(tmp_path_factory, jobs_rows, terse):
    def spent(rows, region):
        return sum(row.seconds for row in rows if row.region.startswith(region))

    tasks = [
        Task({"a": spent(rows, "a") + 2, "a/b": spent(rows, "a/b") + at % 2, "b": spent(rows, "b") + 4 * at}, rows)
        for at, rows in enumerate(jobs_rows)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(to_columns, "BATCH", 5)
        tables = ipm.load(write_profile(tmp_path_factory.getbasetemp() / "any.xml", tasks, terse=terse))
    for column, amount in (("count", lambda row: row.count), ("bytes", lambda row: row.count * row.size)):
        expected = Counter()
        for rank, rows in enumerate(jobs_rows):
            for row in rows:
                expected[rank, row.region or "ipm_noregion", row.call] += amount(row)
        assert {(row["rank"], row["region_path"], row["call"]): row[column] for row in tables.calls} == expected
        assert sum(row[column] for row in tables.sites) == sum(expected.values())
    assert all(0 <= (row["wait_s"] or 0) <= row["mpi_s"] for row in tables.breakdown)
    stakes = [row["seconds"] for row in tables.findings if row["kind"] != "distorted"]
    assert stakes == sorted(stakes, reverse=True)
    assert terse or sum(stakes) <= max(row["wall_s"] for row in tables.breakdown) + 1e-9
