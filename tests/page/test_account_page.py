"""The account on the job page's first screen."""

import re

import pytest
from ipm.readers import read_profile
from ipm.views.html import write_page
from page_samples import lopsided_job
from playwright.sync_api import expect
from recordings.jobs import recording


@pytest.fixture
def page_of(open_page, tmp_path):
    def show(profile, width=1280, **options):
        write_page(profile, tmp_path / "job.html")
        page = open_page(tmp_path / "job.html", **options)
        page.set_viewport_size({"width": width, "height": 800})
        return page

    return show


@pytest.mark.parametrize(("width", "with_scripts"), [(1280, True), (390, True), (1280, False)])
def test_the_bar_is_the_wall_time_and_names_every_piece(page_of, profile_of, width, with_scripts):
    page = page_of(profile_of(lopsided_job()), width, with_scripts=with_scripts)
    expect(page.locator(".causes dt")).to_have_text(["1Useful work", "2Waiting", "3File I/O", "4Small losses"])
    expect(page.locator(".causes > div").nth(1)).to_contain_text(re.compile(r"30\.0% 3\.00 s\s+waiting for"))
    bar, pieces = page.locator("#account .bar").bounding_box(), page.locator("#account .bar span").all()
    shares = [piece.bounding_box()["width"] / bar["width"] for piece in pieces]
    assert shares == pytest.approx([0.595, 0.3, 0.1, 0.005], abs=0.002)
    assert [piece.inner_text().split()[0] for piece in pieces[:3]] == ["1", "2", "3"]
    assert bar["x"] + bar["width"] < width


def test_a_real_job_keeps_its_finding_on_the_first_screen(page_of):
    page = page_of(read_profile(recording("applications/madbench-pdgemr2d")))
    for part in ("#account", ".finding", ".parts"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [value / 12.92 if value < 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_account_is_legible(page_of, profile_of, scheme):
    page = page_of(profile_of(lopsided_job()))
    page.emulate_media(color_scheme=scheme)
    paper = page.locator(".verdict").evaluate("it => getComputedStyle(it).backgroundColor")
    assert (luminance(paper) < 0.5) == (scheme == "dark")
    styles = "all => all.map((it) => getComputedStyle(it)).map((it) => [it.color, it.backgroundColor])"
    for ink, ground in page.locator("#account :is(b, i, dt, dd, small)").evaluate_all(styles):
        low, high = sorted(map(luminance, (ink, paper if ground == "rgba(0, 0, 0, 0)" else ground)))
        assert (high + 0.05) / (low + 0.05) >= 4.5
