"""Each finding on a recorded real job that has its problem, and not on a twin that lacks it."""

import gzip
import re
import xml.etree.ElementTree as ET

import ipm
import pytest
from profile_xml import Row, Task, write_profile
from recordings.jobs import JOBS, PROBLEMS, PROBLEMS_SOURCE, lu, recording
from recordings.record import run_in

PLANTED_S = 0.2  # ten steps in which one of two ranks takes 40 ms longer
SWAP = {"MPI_Irecv", "MPI_Isend", "MPI_Waitall"}
# The calls at whose site each finding must point, and the rank to blame where only one is.
EXPECTED = {
    "late_rank": ({"MPI_Allreduce"}, 1),
    "serial_io": ({"pwrite"}, 0),
    "moving_imbalance": ({"MPI_Allreduce"}, None),
    "tiny_messages": (SWAP, None),
    "latency_bound_reductions": ({"MPI_Allreduce"}, None),
    "late_sender": ({"MPI_Recv"}, None),
    "bandwidth_bound": (SWAP, None),
    "small_io": ({"pwrite"}, None),
    "metadata": ({"open", "close"}, None),
    "polling": ({"MPI_Test"}, None),
    "setup_churn": ({"MPI_Comm_dup"}, None),
    "distorted": ({"MPI_Comm_size"}, None),
}


def only(tables, kind):
    found = [finding for finding in tables.findings if finding["kind"] == kind]
    assert len(found) == 1, tables.findings
    return found[0]


def call_at(site, profile):
    """The call that a recorded job made at `problems+0x1234`."""
    task = ET.fromstring(gzip.decompress(profile.read_bytes())).find("task")
    number = task.find(f"sites/site[@frames='0+{site.removeprefix('problems+0x')}']").get("id")
    return task.find(f"hash/hent[@callsite='{number}']").get("call")


@pytest.mark.parametrize("kind", PROBLEMS)
def test_the_problem_is_found_with_its_site(kind):
    profile = recording(f"sick/{kind}")
    finding, (calls, rank) = only(ipm.load(profile), kind), EXPECTED[kind]
    assert call_at(finding["site"], profile) in calls
    assert finding["site"] in finding["text"]
    assert finding["rank"] in ([0, 1] if rank is None else [rank])
    assert finding["region"] == ("ipm_main" if kind == "distorted" else "work")


@pytest.mark.parametrize("kind", [*PROBLEMS, "starved"])
def test_the_healthy_twin_gets_no_finding_unless_it_only_writes_or_sleeps(kind):
    idle = {"serial_io": ["io_bound"], "small_io": ["io_bound"], "metadata": ["io_bound"], "starved": ["sleeping"]}
    assert [row["kind"] for row in ipm.load(recording(f"healthy/{kind}")).findings] == idle.get(kind, [])


def test_a_rank_that_lacks_its_cpu_is_found_where_the_profile_does_not_say_why(tmp_path):
    xml = gzip.decompress(recording("sick/starved").read_bytes())
    (tmp_path / "older.xml").write_bytes(re.sub(rb"<table .*?</table>", b"", xml, flags=re.DOTALL))
    assert only(ipm.load(tmp_path / "older.xml"), "starved")["seconds"] > 0.15


@pytest.mark.parametrize("problem", ["late_rank", "sleeping_late_rank", "hidden_late_rank"])
def test_the_late_rank_costs_what_was_planted(problem):
    tables = ipm.load(recording(f"sick/{problem}"))
    finding = only(tables, "late_rank")
    assert (finding["rank"], finding["seconds"]) == (1, pytest.approx(PLANTED_S, rel=0.1))
    waits = [row["wait_s"] for row in tables.breakdown if row["region"] == "work"]
    assert waits == pytest.approx([2 * PLANTED_S, 0], abs=0.2 * PLANTED_S)
    assert tables.findings[0]["kind"] in ("late_rank", "serial_io")
    if problem == "hidden_late_rank":
        assert tables.efficiency[0]["load_balance"] > 0.95
        assert only(tables, "serial_io")["rank"] == 0


def test_lu_has_tiny_messages_only_across_process_rows():
    assert only(ipm.load(recording("applications/lu-2x1")), "tiny_messages")
    assert "tiny_messages" not in [row["kind"] for row in ipm.load(recording("applications/lu-1x2")).findings]


def with_chosen_times(job, folder, calls, seconds_per_call, wall_s):
    """Source lines need the job's own programs, and so a live run. Its sites and counts get times of our choice."""
    tasks = []
    for rank, task in enumerate(run_in(folder, job)[1].iter("task")):
        frames = {site.get("id"): site.get("frames") for site in task.iter("site")}
        rows = []
        for row in (row for row in task.iter("hent") if row.get("call") in calls):
            count, size, peer = (int(row.get(name)) for name in ("count", "bytes", "orank"))
            seconds, site = count * seconds_per_call[rank], frames[row.get("callsite")]
            rows.append(Row(row.get("call"), seconds, count, size, peer, site=site, comm_size=row.get("comm_size")))
        tasks.append(Task(rows=rows, wall=wall_s, binaries=[dict(binary.attrib) for binary in task.iter("binary")]))
    return ipm.load(write_profile(folder / "chosen.xml", tasks))


def test_a_finding_names_the_line_of_its_site(tmp_path):
    tables = with_chosen_times(JOBS["healthy/late_rank"], tmp_path, ["MPI_Allreduce"], (0.5, 0), wall_s=10)
    lines = enumerate(PROBLEMS_SOURCE.read_text().splitlines(), 1)
    (line,) = (number for number, text in lines if "MPI_Allreduce(" in text)
    finding = only(tables, "late_rank")
    assert finding["site"] == f"problems.c:{line} (sum)"
    assert finding["site"] in finding["text"]


def test_tiny_messages_in_lu_are_put_down_to_pivoting(tmp_path):
    calls = ["MPI_Send", "MPI_Isend", "MPI_Recv", "MPI_Bcast"]
    tables = with_chosen_times(lu(200, 2, 1), tmp_path, calls, (5e-6, 5e-6), wall_s=0.02)
    assert re.search(r"pivoting \(.*pdgetf2", only(tables, "tiny_messages")["text"])
