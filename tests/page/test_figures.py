"""The bars and charts that templates ask the scripts to draw, on all three pages."""

import pytest
from click.testing import CliRunner
from ipm.cli import main
from page_samples import halo_job
from playwright.sync_api import expect
from profile_xml import Row, Task, write_profile
from pytest import approx

DAY_S = 86400


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The large job starts 40 days after the small one, and has twice its core-hours and half its efficiency."""
    folder = tmp_path_factory.mktemp("pages")
    rows = [Row("MPI_Barrier", 450.0, region="solve"), Row("MPI_Bcast", 90.0, region="solve/remap")]
    task = Task({"solve": 1800.0, "solve/remap": 100.0}, rows, flops={"solve": 1e11})
    small = write_profile(folder / "small.ipm.xml", [task] * 2, start=DAY_S)
    large = write_profile(folder / "large.ipm.xml", [task] * 4, start=41 * DAY_S)
    for words in (
        ["report", write_profile(folder / "halo.ipm.xml", halo_job()), "-o", folder / "job.html"],
        ["compare", small, large, "-o", folder / "compare.html"],
        ["workload", "add", folder / "store", small, large, "-j", 1],
        ["workload", "report", folder / "store", "-o", folder / "workload.html"],
    ):
        assert CliRunner().invoke(main, list(map(str, words))).exit_code == 0
    return folder


def sizes(locator, side):
    return [element.bounding_box()[side] for element in locator.all()]


@pytest.mark.parametrize(
    ("name", "words"),
    [("job", "Late rank"), ("compare", "strong scaling is 50.0% efficient"), ("workload", "MPI_Barrier")],
)
def test_words_and_tables_need_no_script(pages, open_page, name, words):
    drawn, bare = (open_page(pages / f"{name}.html", with_scripts) for with_scripts in (True, False))
    assert (drawn.locator("[data-figure]").count(), bare.locator(".bar:not(.account *), .chart").count()) == (0, 0)
    assert words in bare.inner_text("main")
    texts = "main :is(.verdict p, h2, .finding, dl, tbody td):not(#explorer *, #explored *)"
    assert bare.locator(texts).all_inner_texts() == drawn.locator(texts).all_inner_texts()


def test_the_workload_bars_are_to_scale_and_in_their_parts_colours(pages, open_page):
    page = open_page(pages / "workload.html")
    page.wait_for_selector("#months")
    whole = sizes(page.locator("#total .bar span"), "width")
    assert [width / sum(whole) for width in whole] == approx([0.7, 0.05, 0.25], abs=0.002)
    large, small = sizes(page.locator("#months .bar .part-0"), "width")
    assert (large / small, large / sizes(page.locator("#months .bar"), "width")[0]) == approx((2, 0.7), abs=0.01)
    for call, label in (("MPI_Barrier", "LBST"), ("MPI_Bcast", "MPI")):
        style = page.locator("#total li", has_text=label).locator("i").get_attribute("class")
        expect(page.locator("#calls tr", has_text=call).locator("span")).to_have_class(style)


def test_the_efficiency_chart_puts_points_on_their_grid_lines(pages, open_page):
    chart = open_page(pages / "compare.html").locator("#curves .chart")
    expect(chart.locator("text")).to_have_text(["0%", "25%", "50%", "75%", "100%", "2", "4", "Ranks", "Efficiency"])
    levels = [line.get_attribute("y1") for line in chart.locator(".grid").all()]
    assert [dot.get_attribute("cy") for dot in chart.locator(".curve-0 circle").all()] == [levels[4], levels[2]]


def test_long_rates_are_not_cut_off(pages, open_page):
    cell = open_page(pages / "compare.html").locator("td.steps").first
    expect(cell).to_contain_text("0.0556")
    assert cell.evaluate("cell => cell.scrollWidth - cell.clientWidth") == 0
