"""`ipm_parse` with the flags of IPM 2, and with several files."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from ipm import ipm_parse
from profile_xml import Row, Task, write_profile


@pytest.fixture
def parse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old").mkdir()
    rows = [Row("MPI_Send", 1.0, 4, 800, 1, "step", least=0.125, greatest=0.5), Row("MPI_Barrier", 2.0)]
    write_profile("a.xml", [Task({"step": 8.0}, rows, flops={"step": 2e10}), Task(wall=6.0, host="other")])
    write_profile("old/a.xml", [Task(wall=1.0)])
    return lambda words: CliRunner().invoke(ipm_parse.main, words.split())


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        ("-i a.xml old/a.xml", ["a.xml IPMv3.0.0 2 /apps/solver", "old/a.xml IPMv3.0.0 1 /apps/solver"]),
        ("-p a.xml", ["a.xml ranks=2 wall_s=10 calc_s=6.5 mpi_s=0.5 io_s=0 lbst_s=1"]),
        ("-w a.xml", ["a.xml job=4242 user=user application=solver ranks=2 hosts=2 start=1700000000 wall_s=10"]),
        (
            "-q -x -debug -force-topology -mpi a.xml",
            ["0 0 0 MPI_Send 800 0 1 step 4 1.0 0.125 0.5", "0 0 0 MPI_Barrier 0 0 -1 ipm_noregion 1 2.0 2.0 2.0"],
        ),
    ],
)
def test_lines_for_scripts(parse, words, lines):
    assert parse(words).stdout.splitlines() == lines


def test_the_summary_has_ipm_2s_columns(parse):
    heading, line, _ = (line.split() for line in parse("-summary a.xml old/a.xml").stdout.splitlines())
    assert len(heading) == len(line) and line[:5] == ["user", "/apps/solver", "2", "2", "1"]
    assert list(map(float, line[5:])) == [16, 3, 0, 2, 0.5, 6, 0, 0, 0, 0.25, 10, 3, 0, 2, 0.25]


def test_json_has_every_table(parse):
    first, second = map(json.loads, parse("-json a.xml old/a.xml").stdout.splitlines())
    assert (first["traffic"][0]["bytes"], second["profile"], second["traffic"]) == (3200, "old/a.xml", [])


def test_a_bad_file_does_not_stop_the_others(parse):
    result = parse("-full a.xml none.xml old/a.xml")
    assert (result.exit_code, result.stdout.count("Time per rank")) == (2, 2)
    assert result.stderr == "ipm_parse: none.xml: cannot read it: No such file or directory\n"


def test_each_profile_gets_a_page_of_its_own(parse):
    assert parse("-html a.xml old/a.xml").exit_code == parse("-html a.xml named.html").exit_code == 0
    assert sorted(page.name for page in Path().glob("*.html")) == ["a.2.html", "a.html", "named.html"]
    assert "2 ranks" in Path("a.html").read_text()
    assert parse("-o one.html a.xml old/a.xml").exit_code == 2


@pytest.mark.parametrize("flag", ["-sql", "-cube", "-dot", "-t", "-k", "-e"])
def test_a_flag_that_we_lack_gets_one_line(parse, flag):
    result = parse(f"{flag} a.xml")
    (message,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert message.startswith(f"ipm_parse: {flag} of IPM 2 is not available: ")
