"""`ipm compare` on profiles whose right answers are known."""

import csv
import io
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.analyses.comparison.scaling import labels
from ipm.cli import main
from ipm.model.machine import Machine
from profile_xml import Row, Task, write_profile
from pytest import approx

HOSTILE = "=<img src=x onerror=alert(1)>[bold]"


def compare(*words):
    return CliRunner().invoke(main, ["compare", *map(str, words)], catch_exceptions=False)


def rows(*words):
    result = compare(*words, "--format", "json")
    assert result.exit_code == 0, result.output
    return {(Path(row["profile"]).name.split(".")[0], row["region"]): row for row in json.loads(result.stdout)}


def said(*words):
    return " ".join(compare(*words).stdout.split())


def solver(folder, ranks, calc, allreduce=0.0, setup=1.0, name=None, label="solve", **more):
    reductions = [Row("MPI_Allreduce", allreduce, count=100, size=8, region=(label,))]
    tasks = [Task({"setup": setup, (label,): calc + allreduce}, reductions, **more) for _ in range(ranks)]
    return write_profile(folder / f"{name or f'p{ranks}'}.ipm.xml", tasks)


@pytest.fixture
def papers_example(tmp_path):
    """W on 16 ranks of 1.5 Gflop/s: 4e12 flops, and 200 MB read per rank."""
    calls = [
        Row("MPI_Bcast", 13.1, region="W"),
        Row("read", 17.5, count=16, size=12_500_000, region="W", file="/scratch/s"),
        Row("MPI_Barrier", 1.1, region="W"),
    ]
    return write_profile(tmp_path / "paper.ipm.xml", [Task({"W": 311.2}, calls, flops={"W": 4e12 / 16})] * 16)


def test_the_papers_example_gives_the_papers_numbers(papers_example):
    w = rows(papers_example, "--peak-gflops", 1.5)["paper", "W"]
    assert [w[name] for name in ("lbst_s", "mpi_s", "io_s", "calc_s", "total_s")] == approx(
        [1.1, 13.1, 17.5, 279.5, 311.2]
    )
    rates = [w[name] for name in ("io_mb_per_s", "pct_peak", "pct_peak_calc", "pct_peak_calc_mpi")]
    assert [round(rate, 1) for rate in rates] == [11.4, 53.6, 59.6, 57.0]
    assert "paper 16 1.1 13.1 17.5 279.5 311.2 11.4 53.6% 59.6% 57.0%" in said(papers_example, "--peak-gflops", 1.5)


def test_the_page_shows_the_papers_numbers(papers_example, tmp_path, open_page):
    compare(papers_example, "--peak-gflops", 1.5, "-o", tmp_path / "page.html")
    region = open_page(tmp_path / "page.html").locator(".region").last
    cells = region.locator(".numbers tbody td").all_inner_texts()
    assert cells[2:12] == ["1.1", "13.1", "17.5", "279.5", "311.2", "311.2", "11.4", "53.6%", "59.6%", "57.0%"]
    shares = region.locator(".bar").first
    assert shares.locator(".part-0").bounding_box()["width"] / shares.bounding_box()["width"] == approx(
        0.898, abs=0.005
    )
    assert region.locator("td.steps").inner_text().split()[::2] == ["53.6", "56.7", "59.6"]


def test_without_a_peak_percents_are_unknown(papers_example):
    w = rows(papers_example)["paper", "W"]
    assert [value for name, value in w.items() if name.startswith("pct_")] == [None] * 6
    assert w["gflops"] == approx(250 / 311.2)


@pytest.mark.parametrize("name", ["move", "W/move"])
def test_overheads_are_left_out_in_turn_and_none_twice(tmp_path, name):
    calls = [
        Row("MPI_Send", 15, region="W/move"),
        Row("MPI_Bcast", 8, region="W"),
        Row("MPI_Barrier", 2, region="W"),
        Row("read", 30, size=1, region="W", file="/s"),
    ]
    profile = write_profile(tmp_path / "a.ipm.xml", [Task({"W": 100, "W/move": 20}, calls, flops={"W": 20e9})])
    for row in map(rows(profile, "--peak-gflops", 1, "--leave-out", name).get, [("a", "W"), ("a", "ipm_main")]):
        steps = [
            row[f"pct_peak{name}"] for name in ("", "_without_region", "_without_region_io", "_without_region_io_mpi")
        ]
        assert steps == approx([20, 25, 40, 50])


def test_each_profile_may_have_its_own_machine(tmp_path):
    big, small = (solver(tmp_path, ranks, 9, flops={"solve": 9e9}) for ranks in (4, 2))
    for rate in (10, 2):
        (tmp_path / f"{rate}.json").write_text(Machine("node", 1e-6, 1, 1, rate).to_json())
    found = rows(big, small, "--machine", tmp_path / "10.json", "--machine", tmp_path / "2.json")
    assert (found["p4", "solve"]["pct_peak"], found["p2", "solve"]["pct_peak"]) == approx((10, 50))


def test_strong_scaling_names_the_region_and_call_that_limit_it(tmp_path):
    profiles = [solver(tmp_path, 8, 10, allreduce=9), solver(tmp_path, 2, 40, allreduce=1, setup=2)]
    found = rows(*profiles)
    assert found["p2", "ipm_main"]["relative_efficiency"] == 1
    whole = found["p8", "ipm_main"]
    assert (whole["ranks"], whole["wall_s"], whole["relative_efficiency"]) == approx((8, 20, 2 * 43 / (8 * 20)))
    assert (whole["limiting_region"], whole["limiting_call"]) == ("solve", "MPI_Allreduce")
    assert whole["limiting_call_loss_s"] == approx(9 - 1 / 4)
    assert (found["p8", "setup"]["relative_efficiency"], found["p8", "setup"]["limiting_call"]) == (0.5, "CALC")
    assert "53.8% efficient. The limit is solve, which loses 8.75 s in MPI_Allreduce." in said(*profiles)


def test_the_longest_call_is_not_blamed_if_it_scales(tmp_path):
    profiles = [solver(tmp_path, 1, 8, allreduce=40, setup=4), solver(tmp_path, 4, 2, allreduce=10, setup=4)]
    assert "The limit is setup, which loses 3.00 s in CALC." in said(*profiles)


def test_a_nested_region_is_blamed_rather_than_its_parent(tmp_path):
    one = write_profile(tmp_path / "one.ipm.xml", [Task({"step": 8})])
    waiting = Task({"step": 7, "step/halo": 3}, [Row("MPI_Waitall", 3, region="step/halo")])
    found = rows(one, write_profile(tmp_path / "two.ipm.xml", [waiting] * 2))
    assert found["two", "ipm_main"]["limiting_region"] == "step/halo"
    assert found["two", "halo"]["relative_efficiency"] is None


def test_weak_scaling(tmp_path):
    profiles = [solver(tmp_path, ranks, 9, allreduce, flops={"solve": 1e9}) for ranks, allreduce in ((1, 0), (4, 2.5))]
    assert rows(*profiles, "--weak")["p4", "ipm_main"]["relative_efficiency"] == approx(0.8)
    assert "Caution" not in said(*profiles, "--weak")
    assert "use --weak" in said(*profiles)


def test_perfect_scaling_blames_nothing(tmp_path):
    profiles = [solver(tmp_path, 1, 8, setup=2), solver(tmp_path, 2, 4, setup=1)]
    assert {row["limiting_call"] for row in rows(*profiles).values()} == {None}
    assert "100.0% efficient. No region limits it." in said(*profiles)


def test_a_regions_time_is_that_of_its_slowest_rank(tmp_path):
    one = write_profile(tmp_path / "one.ipm.xml", [Task({"work": 8})])
    two = write_profile(tmp_path / "two.ipm.xml", [Task({"work": 8}), Task({"work": 2}, [Row("MPI_Barrier", 6)])])
    work = rows(one, two)["two", "work"]
    assert [work[name] for name in ("wall_s", "total_s", "relative_efficiency", "load_balance")] == [8, 5, 0.5, 0.625]


def test_versions_at_one_size_are_read_against_the_first(tmp_path):
    old, new = solver(tmp_path, 2, 4, allreduce=5, name="old"), solver(tmp_path, 2, 4, name="new")
    assert "new is 2.00 x as fast as old." in said(old, new)
    assert "old takes 2.00 x as long as new, above all in solve, which loses 5.00 s in MPI_Allreduce" in said(new, old)


def test_a_rate_above_the_peak_gets_a_caution(papers_example):
    assert "above the peak" in said(papers_example, "--peak-gflops", 0.8)
    assert "Caution" not in said(papers_example, "--peak-gflops", 1.5)


def test_shared_cores_and_partial_profiles_get_a_caution(tmp_path):
    text = said(solver(tmp_path, 1, 4, state="dead"), solver(tmp_path, 4, 4, cpu_share=0.5))
    assert "Caution: p1: 1 rank (0) did not reach MPI_Finalize" in text
    assert "In p4, ranks were on a core for at most 50%" in text


def test_a_killed_job_is_neither_the_fastest_nor_the_baseline(tmp_path):
    one, two = (solver(tmp_path, ranks, 9, flops={"solve": 8e9 / ranks}) for ranks in (1, 2))
    for ranks in (1, 2, 4):
        killed = solver(tmp_path, ranks, 1, name="killed", state="dead", flops={"solve": 1e8})
        found = rows(killed, one, two, "-o", tmp_path / "page.html")
        assert [found[name, "solve"]["relative_efficiency"] for name in ("p1", "p2", "killed")] == [1, 0.5, None]
        assert (found["killed", "solve"]["wall_s"], found["killed", "solve"]["limiting_call"]) == (1, None)
        text = said(killed, one, two)
        assert text.startswith("From 1 to 2 ranks, strong scaling is 50.0% efficient. ")
        assert "No efficiency is given for killed" in text
        assert "--weak" not in text
    assert said(killed, two).startswith("The one run that finished has no scaling")


def test_jobs_that_all_end_without_finalizing_still_compare(tmp_path):
    found = rows(*(solver(tmp_path, ranks, 9, state="dead") for ranks in (1, 2)))
    assert found["p2", "ipm_main"]["relative_efficiency"] == 0.5


@pytest.mark.parametrize(("second_rank", "loss_s"), [({"work": 2}, 2), ({}, 4)])
def test_ranks_that_end_early_without_waiting_limit_scaling(tmp_path, second_rank, loss_s):
    one = write_profile(tmp_path / "one.ipm.xml", [Task({"even": 2, "work": 8})])
    tasks = [Task({"even": 1, "work": 4 + loss_s}), Task({"even": 1} | second_rank)]
    two = write_profile(tmp_path / "two.ipm.xml", tasks)
    found = rows(one, two)
    for row in (found["two", "ipm_main"], found["two", "work"]):
        limit = [row[f"limiting_{name}"] for name in ("region", "call", "call_loss_s")]
        assert limit == ["work", "imbalance", loss_s]
    assert f"The limit is work, which loses {loss_s}.00 s in imbalance." in said(one, two)


def test_the_figures_are_whole_on_a_phone_and_no_point_leaves_the_chart(tmp_path, open_page):
    profiles = [solver(tmp_path, ranks, 9, setup=setup, flops={"solve": 1e9}) for ranks, setup in ((1, 9), (2, 0.1))]
    compare(*profiles, "-o", tmp_path / "page.html")
    page = open_page(tmp_path / "page.html")
    page.set_viewport_size({"width": 390, "height": 800})
    for part in page.locator(".figure .bar, td.steps, #runs td.fine").all():
        box = part.bounding_box()
        assert box["x"] + box["width"] < 390 - 20
    assert page.locator("#curves circle.beyond").text_content().strip() == "setup in p2: 4500.0%"
    assert min(float(point.get_attribute("cy")) for point in page.locator("#curves circle").all()) > 0


@settings(derandomize=True, max_examples=15, deadline=None)
@given(
    st.lists(st.lists(st.tuples(st.floats(0.1, 9), st.floats(0, 9)), min_size=1, max_size=4), min_size=2, max_size=2)
)
def test_efficiency_is_the_product_of_its_factors(tmp_path_factory, jobs):
    folder = tmp_path_factory.mktemp("factors")
    for number, job in enumerate(jobs):
        tasks = [Task(rows=[Row("MPI_Recv", mpi)], wall=calc + mpi) for calc, mpi in job]
        write_profile(folder / f"{number}.ipm.xml", tasks)
    first, second = (row for row in rows(*sorted(folder.iterdir())).values() if row["region"] == "ipm_main")
    factors = [row["load_balance"] * row["communication"] * row["compute_scaling"] for row in (first, second)]
    assert second["relative_efficiency"] == approx(factors[1] / factors[0])
    assert second["relative_efficiency"] == approx(
        first["ranks"] * first["wall_s"] / second["ranks"] / second["wall_s"]
    )


def test_labels_stay_text_everywhere(tmp_path, open_page):
    profiles = [solver(tmp_path, ranks, 4, name=f"<b>\x1b[2J{ranks}", label=HOSTILE) for ranks in (1, 2)]
    assert HOSTILE in said(*profiles)
    assert "\x1b" not in compare(*profiles).stdout
    assert f"'{HOSTILE}" in {
        row["region"] for row in csv.DictReader(io.StringIO(compare(*profiles, "--format", "CSV").stdout))
    }
    compare(*profiles, "-o", tmp_path / "page.html")
    page = open_page(tmp_path / "page.html")
    assert HOSTILE in page.locator(".region h2").all_inner_texts()
    assert page.locator("img, td b").count() == 0
    assert page.locator("#curves circle").count() == 6


def test_a_region_named_like_the_whole_run_stays_apart(tmp_path):
    result = compare(solver(tmp_path, 1, 4, label="ipm_main"), "--format", "json")
    assert [row["wall_s"] for row in json.loads(result.stdout) if row["region"] == "ipm_main"] == [5, 4]


def test_a_job_of_no_length_compares(tmp_path):
    profiles = [write_profile(tmp_path / f"p{ranks}.ipm.xml", [Task()] * ranks) for ranks in (1, 2)]
    assert rows(*profiles, "-o", tmp_path / "page.html")["p2", "ipm_main"]["relative_efficiency"] is None
    assert "nan" not in said(*profiles)


def test_only_the_longest_regions_are_shown_and_all_are_exported(tmp_path):
    profile = write_profile(tmp_path / "a.ipm.xml", [Task({f"r{number}": number for number in range(1, 31)})])
    assert "[r12]" in said(profile)
    assert "11 shorter regions left out" in said(profile)
    compare(profile, "-o", tmp_path / "all.csv")
    assert len((tmp_path / "all.csv").read_text().splitlines()) == 1 + 32


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["runs/a/x.1.ipm.xml", "runs/b/x.2.ipm.xml"], ["a", "b"]),
        (["a.ipm.xml", "b.ipm.xml.gz"], ["a", "b"]),
        (["x/a.ipm.xml", "x/b.ipm.xml", "y/a.ipm.xml"], ["x/a.ipm.xml", "x/b.ipm.xml", "y/a.ipm.xml"]),
        (["a.ipm.xml", "a.ipm.xml"], ["a (1)", "a (2)"]),
    ],
)
def test_runs_get_short_distinct_names(paths, names):
    assert labels([Path(path) for path in paths]) == names


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.ipm.xml"], "missing.ipm.xml"),
        (["--peak-gflops", "nan"], "positive"),
        (["--peak-gflops", "1", "--peak-gflops", "2"], "once for each"),
        (["--machine", "p1.ipm.xml"], "not a machine file"),
        (["--leave-out", "Solve"], "no profile has a region"),
        (["-o", "p2.ipm.xml"], "looks like a profile"),
    ],
)
def test_bad_arguments_are_named_and_lose_nothing(tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    profile, other = solver(tmp_path, 1, 1), solver(tmp_path, 2, 1)
    before = other.read_bytes()
    result = compare(profile, *words)
    assert (result.exit_code, result.stdout, other.read_bytes()) == (2, "", before)
    assert cause in result.stderr
