"""The logs of IPM 0.98 to 2.0.6."""

import json
from collections import Counter

import ipm
import pytest
from ipm.readers import read_profile
from mpi_jobs import ROOT

REAL_LOGS = ROOT.parent / "shared" / "ipm2-logs"
EXPECTED = json.loads((REAL_LOGS / "expected.json").read_text()) if REAL_LOGS.is_dir() else {}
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


@pytest.mark.skipif(not EXPECTED, reason="no logs written by IPM 2 are at hand")
@pytest.mark.parametrize("name", EXPECTED or [None])
def test_real_logs_give_their_known_totals(name, command, tmp_path):
    tables, expected = ipm.load(REAL_LOGS / name), EXPECTED[name]
    whole = [row for row in tables.breakdown if row["region"] == "ipm_main"]
    assert len(whole) == expected["ranks"]
    assert sum(row["wall_s"] for row in whole) == pytest.approx(expected["wall_s"], rel=1e-5)
    counts = Counter()
    for row in tables.calls:
        counts[row["call"]] += row["count"]
    assert {call: {"count": counts[call]} for call in expected["calls"]} == expected["calls"]
    for row in tables.breakdown:
        assert row["calc_s"] + row["mpi_s"] + row["io_s"] + row["lbst_s"] == pytest.approx(row["wall_s"], abs=1e-3)
    assert command("report", "--full", REAL_LOGS / name).exit_code == 0
