"""A call that never returned counts in every table, with its time so far."""

import ipm
import pytest
from ipm.analyses.message_sizes import size_distribution
from ipm.readers import read_profile
from ipm.workload.summary import summary
from profile_xml import Row, Task, write_profile
from rough_jobs import SAMPLES_BY_FORMAT


def stuck(call, rows=(), more=""):
    calling = f'<calling call="{call}" orank="1" region="0" callsite="1" tid="0" seconds="30" {more}/>'
    part = "io_s" if call == "write" else "mpi_s"
    seconds = 30 + sum(row.seconds for row in rows)
    return Task(rows=list(rows), wall=100, state="dead", perf={"calc_s": 100 - seconds, part: seconds}, extra=calling)


def picked(table, *names):
    return [tuple(row[name] for name in names) for row in table]


def test_it_joins_the_calls_before_it_and_leaves_their_cost_alone(tmp_path):
    quick = Row("MPI_Ssend", 1e-3, count=1000, size=8, peer=1, site="0+10")
    path = write_profile(tmp_path / "p.xml", [stuck("MPI_Ssend", [quick]), Task(wall=100, state="dead")], partial=True)
    tables, profile = ipm.load(path), read_profile(path)
    for table in (tables.calls, tables.sites):
        assert picked(table, "call", "count", "bytes", "seconds", "wait_s") == [("MPI_Ssend", 1001, 8000, 30.001, 30)]
    assert picked(tables.traffic, "count") == [(1000,)]
    assert size_distribution(profile).size.tolist() == [8]
    assert summary(profile)["calls"] == [("MPI_Ssend", None, 1, 0, 30), ("MPI_Ssend", 8, 1000, 8000, 1e-3)]


def test_it_counts_for_its_file_and_is_no_waiting(tmp_path):
    task = stuck("write", [Row("write", 2, size=5, site="0+10", file="/out")], 'file="1"')
    tables = ipm.load(write_profile(tmp_path / "p.xml", [task, Task(wall=100, state="dead")], partial=True))
    assert picked(tables.files, "path", "writes", "bytes_written", "seconds") == [("/out", 2, 5, 32)]
    assert picked(tables.calls, "count", "seconds", "wait_s") == [(2, 32, 0)]


@pytest.mark.parametrize("folder", [*SAMPLES_BY_FORMAT.values(), SAMPLES_BY_FORMAT[1].with_name("format-1-hung")])
def test_the_rows_of_a_dead_job_add_up_to_its_parts(folder):
    profile = read_profile(folder / "profile.ipm.xml")
    rows = profile.rows
    assert rows.unfinished.sum() == len(profile.calling) > 0
    for part in ("mpi", "io", "lbst"):
        chosen = profile.rows_in_part(part) & (rows.thread == 0)
        in_rows = [rows.seconds[chosen & (rows.rank == rank)].sum() for rank in profile.tasks.rank]
        assert in_rows == pytest.approx(profile.times.part_s[part][profile.times.region == 0], abs=1e-7)
