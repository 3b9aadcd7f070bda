"""The logs of IPM 0.98 to 2.0.6."""

from collections import Counter

import ipm
import pytest
from ipm.readers import read_profile
from ipm2_logs import LOGS, REGION_WALLS, calls_of, seconds_in, wall_s

HEAD = '<?xml version="1.0" encoding="iso-8859-1"?>\n<ipm_job_profile>\n'
IPM2_TASK = """<task ipm_version="2.0.6" mpi_rank="{rank}" mpi_size="2" >
<perf wtime="1.0e+01" utime="1.0e+01" stime="0" mtime="3.0e+00" gflop="2.0e+00" gbyte="0.5"></perf>
<cmdline realpath="/r&d/app" md5sum="0" >./app <in "a&b" \x1b </cmdline>
<regions n="2" >
<region label="é<&"step" nexits="1" wtime="8.0e+00" utime="8" stime="0" mtime="3.0e+00" id="1">
<func name="MPI_Barrier" count="1" bytes="0.0000e+00" > 1.0000e+00 </func>
<func name="MPI_Isend" count="3" bytes="1.2346e+05" > 5.0000e-01 </func>
<func name="MPI_Wait" count="3" bytes="1.2346e+05" > 1.5000e+00 </func>
<regions n="1" >
<region label="halo" nexits="3" wtime="4.0e+00" utime="4" stime="0" mtime="2.0e+00" id="2">
<func name="MPI_Isend" count="3" bytes="1.2346e+05" > 5.0000e-01 </func>
<func name="MPI_Wait" count="3" bytes="1.2346e+05" > 1.5000e+00 </func>
</region></regions></region>
<region label="ipm_noregion" nexits="1" wtime="2.0e+00" utime="2" stime="0" mtime="0" id="0">
<func name="fwrite" count="2" bytes="1.0000e+06" > 5.0000e-01 </func>
</region></regions>{rows}</task>
"""
IPM2_ROWS = """<hash nlog="0" nkey="3" >
<hent key="0A" call="MPI_Barrier" bytes="0" orank="0" region="1" callsite="0" count="1" tid="0" >1.0 1.0 1.0</hent>
<hent key="0B" call="MPI_Isend" bytes="41152" orank="1" region="2" callsite="0" count="3" tid="0" >0.5 0.1 0.2</hent>
<hent key="0C" call="MPI_Wait" bytes="41152" orank="1" region="2" callsite="0" count="3" tid="0" >1.5 0.5 0.5</hent>
<hent key="0D" call="fwrite" bytes="500000" orank="0" region="0" callsite="0" count="2" tid="0" >0.5 0.2 0.3</hent>
</hash>"""
# As in some real logs, only the first task has rows.
IPM2 = (
    HEAD + IPM2_TASK.format(rank=0, rows=IPM2_ROWS) + IPM2_TASK.format(rank=1, rows="") + "</ipm_job_profile>"
).encode("latin-1")
IPM098 = f"""{HEAD}<task ipm_version="0.983" mpi_rank="0" mpi_size="1" groupname="climate" >
<perf wtime="4.0" utime="4" stime="0" mtime="1" gflop="-1.0" gbyte="0.2" ></perf>
<exec><pre>a < b</pre></exec><env>PS1=<\\w>&</env><env>IPM_LOG=full</env>
<regions n="2" >
<region label="ipm_noregion" nexits="2" wtime="1.0" >
<hpm gflop="-1e-9"><counter name="NULL" > 0 </counter></hpm></region>
<region label="solve" nexits="1" wtime="3.0" ><hpm><counter name="PAPI_FP_OPS" > 6000000000 </counter></hpm>
<func name="MPI_Bcast" count="2" > 1.0 </func></region></regions>
<hash><hent key="1" call="MPI_Bcast" bytes="1000" orank="0" region="1" count="2" >1.0 0.5 0.5</hent></hash>
</task></ipm_job_profile>"""


def pick(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_unescaped_text_is_kept_as_typed(tmp_path, mark):
    (tmp_path / "log").write_bytes(mark + IPM2)
    profile = read_profile(tmp_path / "log")
    assert (profile.job.program, profile.job.command) == ("/r&d/app", './app <in "a&b" \\x1b')
    assert profile.regions[2].label == 'é<&"step'


def test_each_call_and_byte_counts_once(tables_of):
    tables = tables_of(IPM2)
    assert pick(tables.calls, "rank", "call", "count", "bytes") == [
        (0, "fwrite", 2, 1_000_000),
        (0, "MPI_Barrier", 1, 0),
        (0, "MPI_Isend", 3, 123_456),
        (0, "MPI_Wait", 3, 0),
        (1, "fwrite", 2, 1_000_000),
        (1, "MPI_Barrier", 1, 0),
        (1, "MPI_Isend", 3, 123_460),
        (1, "MPI_Wait", 3, 0),
    ]
    assert pick(tables.traffic, "region", "source", "dest", "count", "bytes") == [("halo", 0, 1, 3, 123_456)]


def test_parts_follow_from_the_calls_and_gflop_is_a_rate(tables_of):
    columns = ("wall_s", "calc_s", "mpi_s", "io_s", "lbst_s", "io_mb_per_s", "gflops")
    assert pick(tables_of(IPM2).breakdown, *columns) == 2 * [
        (10, 6.5, 2, 0.5, 1, 2, 2),
        (2, 1.5, 0, 0.5, 0, 2, None),
        (8, 5, 2, 0, 1, None, None),
        (4, 2, 2, 0, 0, None, None),
    ]


def test_the_oldest_format_names_regions_by_position(tables_of):
    tables = tables_of(IPM098)
    assert pick(tables.calls, "region", "bytes") == [("solve", 2000)]
    assert pick(tables.breakdown, "region", "gflops") == [("ipm_main", 1.5), ("ipm_noregion", None), ("solve", 2)]


@pytest.fixture(params=LOGS, ids=lambda log: log.name)
def log(request):
    return request.param


def test_each_release_gives_the_jobs_calls(log, tmp_path):
    expected, found = Counter(), Counter()
    for rank in range(log.ranks):
        for call in calls_of(log, rank):
            path = call.region if log.is_nested else call.region.split("/")[0]
            expected[rank, path, call.name, "count"] += call.count
            expected[rank, path, call.name, "bytes"] += call.count * call.size
    for row in ipm.load(log.write(tmp_path)).calls:
        for column in ("count", "bytes"):
            found[row["rank"], row["region_path"], row["call"], column] += row[column]
    assert found == expected


def test_each_release_gives_the_jobs_times(log, tmp_path):
    breakdown = ipm.load(log.write(tmp_path)).breakdown
    for rank in range(log.ranks):
        rows = {row["region"]: row for row in breakdown if row["rank"] == rank}
        parts = [seconds_in(calls_of(log, rank), part) for part in ("mpi_s", "io_s", "lbst_s")]
        (found,) = pick([rows["ipm_main"]], "wall_s", "calc_s", "mpi_s", "io_s", "lbst_s")
        assert found == pytest.approx((wall_s(rank), wall_s(rank) - sum(parts), *parts))
        assert (rows["solve"]["wall_s"], rows["dump"]["wall_s"]) == (REGION_WALLS["solve"], REGION_WALLS["dump"])
        assert rows["ipm_main"]["gflops"] is None
    for row in breakdown:
        assert row["calc_s"] + row["mpi_s"] + row["io_s"] + row["lbst_s"] == pytest.approx(row["wall_s"])


def test_traffic_follows_from_the_ranks_that_have_rows(log, tmp_path):
    senders = range(min(log.ranks, log.ranks_with_rows))
    traffic = pick(ipm.load(log.write(tmp_path)).traffic, "source", "dest", "count", "bytes")
    assert sorted(traffic) == [(rank, (rank + 1) % log.ranks, 150, 50 * (8 + 640 + 14336)) for rank in senders]


def test_each_release_is_reported(log, command, tmp_path):
    report = command("report", "--full", log.write(tmp_path))
    assert report.exit_code == 0
    assert f"./wave {log.arguments}" in report.stdout


def test_ipm_2_0_0_subtracts_the_named_regions_from_zero(tables_of):
    negative = b'wtime="-8.0e+00" utime="-8" stime="-0" mtime="-3.0e+00"'
    damaged = IPM2.replace(b'wtime="2.0e+00" utime="2" stime="0" mtime="0"', negative)
    assert damaged != IPM2
    assert tables_of(damaged).breakdown == tables_of(IPM2).breakdown
