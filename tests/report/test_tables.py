"""The formulas, and the commands that print them."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import ipm
import pytest
from click.testing import CliRunner
from ipm import ipm_parse
from ipm.model.machine import Machine
from ipm.tables import TABLE_NAMES
from mpi_jobs import ROOT
from profile_xml import Row, Task, profile_xml, write_profile

HOSTILE = '=cmd|"x",[bold]\n\u202e<b>'


@pytest.fixture
def paper(tmp_path):
    """The phase W of MADbench on 16 ranks of 1.5 Gflop/s, as published."""
    rows = [
        Row("MPI_Bcast", 13.1, 100, 10**6, 0, "W"),
        Row("fread", 17.5, 16, 12_500_000, region="W", file="/data"),
        Row("MPI_Barrier", 1.1, region="W"),
    ]
    return write_profile(tmp_path / "w.ipm.xml", [Task({"W": 311.2}, rows, flops={"W": 4e12 / 16})] * 16)


def test_rates_and_percents_of_peak(paper):
    row = next(row for row in ipm.load(paper, peak_gflops=1.5).breakdown if row["region"] == "W")
    columns = ("calc_s", "io_mb_per_s", "pct_peak", "pct_peak_calc", "pct_peak_calc_mpi")
    assert [round(row[name], 1) for name in columns] == [279.5, 11.4, 53.6, 59.6, 57.0]
    assert (row["parent"], row["gflops"]) == ("ipm_main", pytest.approx(250 / 311.2))


def test_a_region_has_the_flops_of_those_inside_it(tables_of):
    tables = tables_of([Task({"a": 4, "a/b": 1, "a/c": 1}, wall=8, flops={"a/b": 1e9, "a/c": 3e9})])
    assert [row["gflops"] for row in tables.breakdown] == [0.5, None, 1, 1, 3]
    assert {row["region"]: row["value"] for row in tables.counters} == {"ipm_main": 4e9, "a": 4e9, "b": 1e9, "c": 3e9}


def test_regions_that_are_read_as_one_have_one_row_a_counter(tmp_path):
    xml = profile_xml([Task({"a": 4, "b": 4}, flops={"a": 1e9, "b": 3e9})])
    (tmp_path / "p.xml").write_bytes(xml.replace(b'label="b"', b'label="a"'))
    assert [row["value"] for row in ipm.load(tmp_path / "p.xml").counters if row["region"] == "a"] == [4e9]


def test_what_is_unknown_is_null(tables_of):
    row = tables_of([Task(wall=1)], peak_gflops=1).breakdown[0]
    assert [name for name, value in row.items() if value is None] == [
        *("parent", "io_mb_per_s", "gflops", "pct_peak", "pct_peak_calc", "pct_peak_calc_mpi")
    ]


def test_efficiency_counts_io_as_useful(tables_of):
    tasks = [
        Task({"a": 10}, [Row("MPI_Barrier", 5, region="a"), Row("MPI_Send", 1, region="a")]),
        Task({"a": 10}, [Row("write", 3, region="a"), Row("MPI_Recv", 2, region="a")]),
    ]
    rows = {row["region"]: row for row in tables_of(tasks).efficiency}
    assert [rows["a"][name] for name in ("load_balance", "communication", "parallel")] == [0.75, 0.8, 0.6]
    assert rows["ipm_noregion"]["parallel"] is None


def test_files_add_up_reads_writes_and_the_rest(tables_of):
    rows = [Row("read", 1, 2, 10, file="/f"), Row("write", 2, 3, 10, file="/f"), Row("open", 4, file="/f")]
    (row,) = tables_of([Task(rows=rows)]).files
    assert [row[name] for name in ("path", "rank", "bytes_read", "bytes_written", "seconds")] == ["/f", 0, 20, 30, 7]


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_json_csv_and_python_agree(paper, command, name):
    expected = ipm.load(paper, 1.5).table(name)
    words = ("export", paper, "--table", name.upper(), "--peak-gflops", 1.5)
    assert json.loads(command(*words).stdout) == expected
    reader = csv.DictReader(io.StringIO(command(*words, "--format", "csv").stdout))
    assert list(reader) == [
        {key: "" if value is None else str(value) for key, value in row.items()} for row in expected
    ]
    assert reader.fieldnames


def test_a_machine_file_gives_the_peak(paper, command, tmp_path):
    (tmp_path / "machine.json").write_text(Machine("node", 1e-6, 1e4, 1e4, dgemm_gflops=1.5).to_json())
    assert "53.6% of peak" in command("report", paper, "--machine", tmp_path / "machine.json").stdout
    assert ipm.load(paper, machine=tmp_path / "machine.json").breakdown == ipm.load(paper, 1.5).breakdown


@pytest.mark.parametrize("peak", ["0", "-1", "nan", "inf"])
def test_an_impossible_peak_is_refused(paper, command, peak):
    result = command("export", paper, "--table", "breakdown", "--peak-gflops", peak)
    assert (result.exit_code, "positive number" in result.stderr) == (2, True)


def test_labels_stay_text(tmp_path, command):
    tasks = [
        Task({(HOSTILE,): 9}, [Row("MPI_Barrier", wait, region=(HOSTILE,)), Row("write", 0.1, file=HOSTILE)])
        for wait in (5, 0)
    ]
    path = write_profile(tmp_path / "p.xml", tasks, arguments="\x9b2J")
    shown = '=cmd|"x",[bold]\\n\\u202e<b>'
    report = command("report", path).stdout
    assert report.count(shown) == 3 and "\\x9b2J" in report
    assert all(line.isprintable() for line in report.split("\n"))
    assert json.loads(command("export", path, "--table", "files").stdout)[0]["path"] == HOSTILE
    table = command("export", path, "--table", "files", "--format", "csv").stdout
    assert next(csv.DictReader(io.StringIO(table)))["path"] == f"'{shown}"


def test_the_summary_is_short_unless_asked(tmp_path, command):
    path = write_profile(tmp_path / "p.xml", [Task({f"part{number}.": 1 + number for number in range(100)})])
    short, full = command("report", path).stdout, command("report", path, "--full").stdout
    assert "No findings" in short and "part99." in short and "part0." not in short and "82 more regions" in short
    assert "part0." in full
    assert CliRunner().invoke(ipm_parse.main, ["-full", str(path)]).stdout == full


def test_ipm_parse_writes_the_page_and_refuses_bad_files(paper, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(ipm_parse.main, ["-html", str(paper)]).exit_code == 0
    assert "<html" in (tmp_path / "w.ipm.html").read_text()
    result = CliRunner().invoke(ipm_parse.main, ["-full", "w.ipm.html"])
    assert (result.exit_code, "not an IPM profile" in result.stderr) == (2, True)


def test_the_page_never_replaces_the_profile(paper, command):
    before = paper.read_bytes()
    assert command("report", paper, "-o", paper).exit_code == 2
    assert paper.read_bytes() == before


@pytest.mark.parametrize("words", [["report"], ["export", "--table", "efficiency", "--format", "csv"]])
def test_a_narrow_encoding_and_a_full_disk(tmp_path, words):
    line = [sys.executable, "-m", "ipm", *words, write_profile(tmp_path / "p.xml", [Task({"解": 1})])]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "report"), "PYTHONIOENCODING": "latin-1"}
    assert b"\\u89e3" in subprocess.check_output(line, env=environment)
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(line, env=environment, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "ipm: cannot write the output: No space left on device\n")
