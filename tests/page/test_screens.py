"""Every view of the three pages, on each size of screen, light and dark, in two browsers."""

import contextlib
import shutil
from pathlib import Path

import pytest
from browser import printing, visit, watched_page
from centre_samples import write_two_years
from click.testing import CliRunner
from ipm.cli import main
from ipm.views.html.job_views import VIEWS
from mpi_jobs import ROOT
from page_samples import halo_job
from profile_xml import write_profile
from recordings.jobs import recording
from variant_builds import check

TESTS = Path(__file__).parents[1]
WIDTHS, A4_WIDTH = (390, 1280, 1920), 703
SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))"
CUT_OFF = """() => [document.documentElement, ...document.querySelectorAll("main :is(.card, .scroll, td), nav")]
    .filter((it) => it.scrollWidth > it.clientWidth + 1 && it.clientWidth)
    .map((it) => `${it.tagName} ${it.textContent.trim().slice(0, 40)}`)"""
SMALLEST_TEXT = """() => Math.min(12, ...[...document.querySelectorAll(".chart")].filter((it) => it.clientWidth)
    .map((it) => 12 * it.clientWidth / it.viewBox.baseVal.width))"""
SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter((it) => ["serious", "critical"].includes(it.impact))
    .map((it) => `${it.id}: ${it.nodes[0].html} ${it.nodes[0].failureSummary}`)"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """Between them, the three jobs fill every view."""
    folder = tmp_path_factory.mktemp("screens")
    runs = [recording(f"applications/madbench-{remap}") for remap in ("pdgemr2d", "custom")]
    commands = {
        "halo": ["report", write_profile(folder / "halo.ipm.xml", halo_job()), "--peak-gflops", 4],
        "sampled": ["report", TESTS / "corpus/recorded/lammps-dumps-and-uneven/sick.ipm.xml.gz"],
        "dead": ["report", TESTS / "resources/slept-until-killed.ipm.xml.gz"],
        "compare": [
            "compare",
            *runs,
            *(recording(f"applications/ocean-{ranks}") for ranks in (1, 2)),
            "--peak-gflops",
            50,
        ],
        "workload": ["workload", "report", write_two_years(folder / "store", 100)],
    }
    for name, words in commands.items():
        assert CliRunner().invoke(main, [*map(str, words), "-o", str(folder / f"{name}.html")]).exit_code == 0
    return folder


def states(page, name):
    """Goes through a page, and names each state."""
    views = [view.name for view in VIEWS]
    sampled = ["functions", "cores", "memory", "communicators"]
    for view in {"halo": [it for it in views if it not in sampled], "sampled": sampled, "dead": ["overview"]}.get(
        name, []
    ):
        visit(page, view)
        yield view
    if name == "halo":
        visit(page, "overview").get_by_role("link", name="See the evidence").first.click()
        page.wait_for_selector(".evidence:not([hidden])")
        yield "evidence"
    if name == "workload":
        page.wait_for_selector("#jobs table")
        yield "all jobs"
        page.locator("#users a").first.click()
        page.wait_for_selector("#filtered a")
    if name in ("compare", "workload"):
        page.locator("main summary").first.click()
        yield "with details"


def faults_of_layout(page):
    page.evaluate(SETTLED)
    return [*page.evaluate(CUT_OFF), *(["a chart's text is too small"] if page.evaluate(SMALLEST_TEXT) < 10 else [])]


@pytest.fixture(scope="module")
def axe():
    check(["make", "-C", ROOT, "node_modules/.ready"])
    return (ROOT / "node_modules/axe-core/axe.min.js").read_text()


@contextlib.contextmanager
def browsing(playwright, browser, scheme):
    if browser == "chromium":
        launched = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    else:
        # The distribution's Firefox takes the scheme only from its own settings. Its own traffic goes nowhere.
        settings = {
            "layout.css.prefers-color-scheme.content-override": int(scheme == "light"),
            "network.dns.disabled": True,
        }
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        launched = playwright.firefox.launch(
            channel="moz-firefox", executable_path=program, firefox_user_prefs=settings
        )
    with contextlib.closing(launched):
        yield launched.new_context(color_scheme=scheme if browser == "chromium" else "null")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "browser", [pytest.param("chromium", marks=pytest.mark.slow), pytest.param("firefox", marks=pytest.mark.firefox)]
)
def test_every_view_fits_and_is_accessible(browser, scheme, pages, axe, playwright):
    faults = []
    with browsing(playwright, browser, scheme) as context:
        for path in sorted(pages.glob("*.html")):
            page = watched_page(context, path, faults)
            assert page.evaluate(f"matchMedia('(prefers-color-scheme: {scheme})').matches")
            page.evaluate(f"{axe}; 0")
            for state in states(page, path.stem):
                for width in WIDTHS:
                    page.set_viewport_size({"width": width, "height": 900})
                    found = [*faults_of_layout(page), *page.evaluate(SERIOUS)]
                    faults += [f"{path.stem}, {state}, {width} px: {fault}" for fault in found]
            page.close()
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("name", ["halo", "sampled", "dead", "compare", "workload"])
def test_nothing_is_cut_off_on_a_phone_or_on_paper(name, pages, open_page):
    page = open_page(pages / f"{name}.html")
    page.set_viewport_size({"width": WIDTHS[0], "height": 800})
    assert [(state, fault) for state in states(page, name) for fault in faults_of_layout(page)] == []
    page.set_viewport_size({"width": A4_WIDTH, "height": 800})
    with printing(page):
        assert page.evaluate(CUT_OFF) == []
