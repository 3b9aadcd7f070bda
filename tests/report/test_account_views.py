"""The account on every stored profile, and in the terminal."""

import json
from pathlib import Path

import pytest
from accounts import account_faults
from ipm.readers import read_profile
from ipm.tables.account_outline import outline
from ipm2_logs import LOGS
from page_samples import lopsided_job
from profile_xml import Task, write_profile

TESTS = Path(__file__).parents[1]
STORED = sorted([*TESTS.rglob("*.xml"), *TESTS.rglob("*.xml.gz")])


def check(path):
    profile = read_profile(path)
    assert not account_faults(profile)
    shown = outline(profile)
    assert sum(line.share for line in (shown.useful, *shown.losses)) == pytest.approx(1, abs=0.01)
    assert sum(line.seconds for line in shown.categories) == pytest.approx(shown.useful.seconds)


@pytest.mark.parametrize("path", STORED, ids=lambda path: str(path.relative_to(TESTS)))
def test_the_account_of_a_stored_profile_holds(path):
    check(path)


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.name)
def test_the_account_of_a_log_of_ipm_2_holds(log, tmp_path):
    check(log.write(tmp_path))


def test_the_terminal_opens_with_the_account(command, tmp_path):
    heading, account, found, *_ = command("report", write_profile(tmp_path / "a.xml", lopsided_job())).stdout.split(
        "\n\n"
    )
    assert heading.splitlines()[-1].startswith("Complete profile")
    title, *lines = account.splitlines()
    assert title == "Where the 10.0 s went, as a mean over ranks"
    assert [line.split()[:4] for line in lines] == [
        ["59.5%", "5.95", "s", "Useful"],
        ["30.0%", "3.00", "s", "Waiting"],
        ["10.0%", "1.00", "s", "File"],
        ["0.5%", "50.2", "ms", "Small"],
    ]
    assert lines[-1].endswith("transfer, latency, profiler")
    assert found.startswith("Findings")


def test_a_job_without_findings_is_told_its_useful_share(command, tmp_path):
    text = command("report", write_profile(tmp_path / "a.xml", [Task(wall=2.0)])).stdout
    assert "No findings: no known problem costs 5% of the run. Useful work takes 100.0% of it." in text


def test_runs_are_compared_by_cause(command, tmp_path):
    paths = [write_profile(tmp_path / f"{name}.xml", lopsided_job(io_s)) for name, io_s in (("a", 1.0), ("b", 2.0))]
    (change,) = json.loads(command("diff", *paths, "--format", "json").stdout)["causes"]
    assert (change["cause"], change["old_s"], change["new_s"]) == ("io", pytest.approx(1), pytest.approx(2))
    assert "File I/O  1.00 s  2.00 s  +1.00 s  +100.0%" in command("diff", *paths).stdout
    header, *rows = command("compare", *paths).stdout.partition("by cause")[2].splitlines()[:3]
    assert header.split()[:6] == ["ranks", "Useful", "work", "Waiting", "File", "I/O"]
    assert [[float(cell) for cell in row.split()[2:5]] for row in rows] == [[5.95, 3, 1], [5.95, 3, 2]]
