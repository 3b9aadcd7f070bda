import json

import pytest
from click.testing import CliRunner
from ipm.cli import main
from lxml import html
from markdown_it import MarkdownIt
from profile_xml import Row, Task, write_profile
from recordings.jobs import recording


@pytest.fixture
def diff(tmp_path):
    def run(old, new, *options, **new_job):
        paths = write_profile(tmp_path / "old.xml", old), write_profile(tmp_path / "new.xml", new, **new_job)
        return CliRunner().invoke(main, ["diff", *map(str, paths), *options])

    return run


def changed(diff, old, new, table, **new_job):
    return json.loads(diff(old, new, "--format", "json", **new_job).stdout)[table]


def solver(physics=5.0, tiny=0.001):
    return [Task({"step": physics + 20, "step/physics": physics, "tiny": tiny, "output": 30.0})] * 2


def test_a_slowdown_fails_and_names_its_region(diff):
    result = diff(solver(), solver(physics=6.0), "--fail-above", "10")
    assert result.exit_code == 1
    assert "Most of the change is in region step/physics, chiefly CALC." in result.stdout
    assert result.stdout.endswith("FAIL: time grew by more than 10% in:\n  step/physics: 5.00 s to 6.00 s (+20.0%)\n")


@pytest.mark.parametrize(
    ("new", "options", "status"),
    [
        (solver(), ["--fail-above", "0"], 0),
        (solver(physics=6.0), [], 0),
        (solver(physics=6.0), ["--fail-above", "20"], 0),
        (solver(physics=6.0), ["--fail-above", " 19.9% "], 1),
        (solver(physics=1.0), ["--fail-above", "10"], 0),
        (solver(tiny=0.05), ["--fail-above", "10"], 0),
        (solver(tiny=0.05), ["--fail-above", "10", "--min-seconds", "0.01"], 1),
        (solver(tiny=1.0), ["--fail-above", "10"], 1),
        (solver(), ["--fail-above", "nan"], 2),
        (solver(), ["--fail-above", "-1"], 2),
    ],
)
def test_gate(diff, new, options, status):
    assert diff(solver(), new, *options).exit_code == status


def test_one_slow_rank_is_not_averaged_away_nor_blamed_on_those_who_wait(diff):
    def job(slow):
        waiting = Task({"work": 10.0, "sync": slow}, [Row("MPI_Barrier", slow, region="sync")])
        return [Task({"work": 10.0 + slow, "sync": 0.0}), *[waiting] * 7]

    result = diff(job(0.0), job(2.0), "--fail-above", "10")
    assert "  work: 10.0 s to 12.0 s (+20.0%)" in result.stdout
    assert "Most of the change is in region work" in result.stdout


def test_a_renamed_region_passes_but_an_added_one_counts_in_the_whole(diff):
    assert diff([Task({"a": 5.0})], [Task({"b": 5.0})], "--fail-above", "10").exit_code == 0
    result = diff([Task({"a": 5.0})], [Task({"a": 5.0, "b": 5.0})], "--fail-above", "10", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["failed"]) == (1, ["ipm_main"])


def test_a_renamed_region_is_not_blamed(diff):
    result = diff([Task({"a": 50.0, "io": 1.0})], [Task({"b": 50.0, "io": 3.0})])
    assert "Most of the change is in region io" in result.stdout


def test_a_run_that_died_early_cannot_pass(diff):
    result = diff(solver(), solver(physics=1.0), "--fail-above", "10", partial=True)
    assert result.exit_code == 2
    assert "partial" in result.stderr


def test_calls_are_ranked_by_seconds(diff):
    old = [Task(rows=[Row("MPI_Bcast", 0.1), Row("MPI_Reduce", 9.0)])] * 2
    new = [Task(rows=[Row("MPI_Bcast", 1.0), Row("MPI_Reduce", 6.0), Row("MPI_Scan", 2.0)])] * 2
    found = [(row["call"], row["old_s"], row["new_s"]) for row in changed(diff, old, new, "calls")]
    assert found == [("MPI_Reduce", 9.0, 6.0), ("MPI_Scan", None, 2.0), ("MPI_Bcast", 0.1, 1.0)]


def test_counts_and_bytes_stand_apart_and_leave_polling_out(diff):
    def job(size, polls, seconds):
        return [Task(rows=[Row("MPI_Send", 1.0, 10, size), Row("MPI_Test", 1.0, polls), Row("MPI_Recv", seconds)])] * 2

    (found,) = changed(diff, job(8, 100, 1.0), job(16, 170, 2.0), "counts")
    assert list(found.values()) == ["ipm_noregion", "MPI_Send", 20, 20, 160, 320]


@pytest.mark.parametrize(
    ("new_sites", "expected"),
    [
        ({"0+100": 1.5, "0+200": 4.0}, [(2.0, 4.0), (1.0, 1.5)]),
        ({"0+140": 1.5, "0+240": 4.0}, [(2.0, 4.0), (1.0, 1.5)]),
        ({"0+100": 1.5, "0+180": 7.0, "0+200": 4.0}, [(None, 7.0), (2.0, 4.0), (1.0, 1.5)]),
    ],
)
def test_sites_are_matched_though_the_code_moved(diff, new_sites, expected):
    def job(sites):
        return [Task(rows=[Row("MPI_Bcast", seconds, site=site) for site, seconds in sites.items()])]

    found = changed(diff, job({"0+100": 1.0, "0+200": 2.0}), job(new_sites), "sites")
    assert [(row["old_s"], row["new_s"]) for row in found] == expected


@pytest.mark.parametrize("label", ["a|b", "`x` **y** _z_ \\|", "<img src=x onerror=f()>", "[a](b) @all #1 &amp;"])
def test_labels_stay_text_in_markdown(diff, label):
    result = diff([Task({label: 1.0})], [Task({label: 2.0})], "--fail-above", "10", "--format", "markdown")
    page = html.fromstring(MarkdownIt().enable("table").render(result.stdout))
    assert label in page.xpath("//td[1]/code/text()")
    assert label in page.xpath("//li/code/text()")
    assert not page.xpath("//img | //a | //em | //code/*")


@pytest.mark.parametrize(("new", "status", "failed"), [("second", 0, []), ("slower", 1, ["physics"])])
def test_real_runs(new, status, failed):
    paths = [str(recording(f"phases/{name}")) for name in ("first", new)]
    result = CliRunner().invoke(main, ["diff", *paths, "--fail-above", "15", "--format", "json"])
    assert (result.exit_code, json.loads(result.stdout)["failed"]) == (status, failed)
