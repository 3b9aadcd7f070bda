"""What the compare page says of runs that differ in one thing, and of what limits scaling."""

import pytest
from browser import cells
from click.testing import CliRunner
from ipm.analyses.comparison import scaling
from ipm.analyses.comparison.runs import summarise
from ipm.analyses.comparison.variations import variations
from ipm.cli import main
from ipm.readers import read_profile
from playwright.sync_api import expect
from profile_xml import Row, Task, write_profile


def compare(*words):
    done = CliRunner().invoke(main, ["compare", *map(str, words)])
    assert done.exit_code == 0, done.output
    return " ".join(done.stdout.split())


def run(folder, ranks, remap, remap_s):
    """W scales at 80% and loses 10 s on two ranks. invD does not scale, and loses 2 s."""
    work_s = {1: 80, 2: 50}[ranks]
    rows = [Row("MPI_Sendrecv", remap_s, 10, 10**9, 0, "W/remap")]
    tasks = [Task({"W": work_s + remap_s, "W/remap": remap_s, "invD": 4.0}, rows)] * ranks
    return write_profile(folder / f"P{ranks}-{remap} #?.ipm.xml", tasks, arguments=f"--remap {remap} 5000")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    seconds = {(1, "slow"): 16, (1, "quick"): 6, (2, "slow"): 26, (2, "quick"): 2}
    profiles = [run(folder, *key, remap_s) for key, remap_s in seconds.items()]
    return folder, profiles, compare(*profiles, "-o", folder / "pages" / "study.html")


def test_the_speed_up_is_stated_with_its_reasons(study, open_page):
    folder, _, said = study
    assert "`--remap quick` is 1.11 to 1.43 x as fast as `--remap slow`." in said
    page = open_page(folder / "pages" / "study.html")
    expect(page.locator("p.variation")).to_contain_text(
        "--remap quick is 1.11 to 1.43 \N{MULTIPLICATION SIGN} as fast as --remap slow."
    )
    pair = page.locator(".pair-of-runs").last
    expect(pair).to_contain_text("It saves most by cause in Transfer (24.0 s); by region in W/remap (24.0 s).")
    pair.locator("summary").click()
    assert cells(pair, "W/remap") == ["W/remap", "26.0 s", "2.00 s", "\N{MINUS SIGN}24.0 s"]
    bars = page.locator(".region", has=page.get_by_role("heading", name="W/remap")).locator(".timed .bar")
    widths = [sum(it.bounding_box()["width"] for it in bar.locator("span").all()) for bar in bars.all()]
    assert [26 * width / max(widths) for width in widths] == pytest.approx([16, 6, 26, 2], abs=0.1)


def test_the_headline_explains_the_lowest_curve(study, open_page):
    verdict = open_page(study[0] / "pages" / "study.html").locator(".verdict")
    expect(verdict).to_contain_text(
        "The limit is W, which loses 10.0 s in CALC. invD scales worst, at 50.0%, but loses only 2.00 s."
    )


def test_runs_sort_and_lead_to_their_own_pages(study, open_page):
    page = open_page(study[0] / "pages" / "study.html")
    page.locator("#runs").get_by_role("button", name="Time", exact=True).press("Enter")
    expect(page.locator("#runs td:nth-child(3)")).to_have_text(["100 s", "90.0 s", "80.0 s", "56.0 s"])
    page.locator("#runs a", has_text="P2-slow").click()
    expect(page.locator("header")).to_contain_text("2 ranks on 1 host · 80.0 s")


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ({"-s x": [12, 8], "-s y": [10, 10]}, "`-s y` is within the scatter of `-s x`."),
        ({"-s x": [12, 20, 11], "-s y": [6]}, "`-s y` is 2.00 x as fast as `-s x`."),
        ({"-s x": [10.51], "-s y": [10]}, "`-s y` is within 5% of `-s x`."),
        (
            {"-s x 1": [10], "-s y 1": [5], "-s x 2": [10], "-s y 2": [20]},
            "`-s y` is faster than `-s x` in 1-0, and slower in 3-0.",
        ),
        ({"-s x -t a": [10], "-s y -t a": [9], "-s z -t b": [2]}, "2-0 is 5.00 x as fast as 0-0."),
    ],
)
def test_what_is_said_of_repeated_and_mixed_runs(runs, expected, tmp_path):
    paths = [
        write_profile(tmp_path / f"{at}-{again}.ipm.xml", [Task(wall=wall)], arguments=arguments)
        for at, (arguments, walls) in enumerate(runs.items())
        for again, wall in enumerate(walls)
    ]
    comparison = scaling.compare([summarise(read_profile(path)) for path in paths], weak=False, left_out="")
    assert expected in [variation.sentence for variation in variations(comparison)]


def test_the_folder_of_pages_holds_only_this_comparisons(study, tmp_path):
    for profiles in (study[1][:2], study[1][2:3]):
        compare(*profiles, "--no-source", "-o", tmp_path / "page.html")
    assert [path.name for path in (tmp_path / "page-runs").iterdir()] == ["1-P2-slow___.ipm-run.html"]


def test_two_runs_are_a_pair_and_pages_can_be_left_out(study, tmp_path):
    compare(study[1][0], study[1][3], "--no-run-pages", "-o", tmp_path / "two.html")
    assert [path.name for path in tmp_path.iterdir()] == ["two.html"]
    assert "P2-quick #? is 1.79" in (tmp_path / "two.html").read_text()
