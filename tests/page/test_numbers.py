"""Python and the page's scripts write a number in the same way."""

import math
import random

import pytest
from ipm.views.html import write_page
from ipm.views.html.shared.numbers import FILTERS
from profile_xml import Task


def samples():
    """Values of every size, and those where rounding can go two ways: ties, and the edges of digits and units."""
    generator = random.Random(1)
    spread = [10 ** generator.uniform(-18, 21) for _ in range(3000)]
    whole = [generator.randrange(10 ** generator.randrange(1, 9)) for _ in range(1000)]
    ties = [generator.randrange(1, 20_000) / 2 ** generator.randrange(8) for _ in range(1000)]
    edges = [digits * 10.0**power for digits in (1, 1.125, 9.995) for power in range(-18, 21)]
    beside_edges = [math.nextafter(edge, side) for edge in edges for side in (0, math.inf)]
    values = [0.0, *spread, *whole, *ties, *edges, *beside_edges]
    return [None, math.nan, math.inf, *values, *(-value for value in values)]


@pytest.fixture
def in_browser(open_page, profile_of, tmp_path):
    write_page(profile_of([Task(wall=1.0)]), tmp_path / "job.html")
    page = open_page(tmp_path / "job.html")
    script = "async ([name, values]) => values.map((await import('scripts/format.js'))[name])"
    return lambda name, values: page.evaluate(script, [name, values])


@pytest.mark.parametrize(
    ("function", "filter_name", "values"),
    [
        ("formatNumber", "number", samples()),
        ("formatSeconds", "seconds", samples()),
        ("formatBytes", "bytes", samples()),
        ("formatPercent", "percent", samples()),
        ("formatSizeClass", "size_class", [2**power for power in range(63)]),
        ("formatCount", "grouped", [7**power for power in range(18)]),
    ],
    ids=["number", "seconds", "bytes", "percent", "size class", "count"],
)
def test_the_scripts_agree_with_python(in_browser, function, filter_name, values):
    pairs = zip(values, in_browser(function, values), map(FILTERS[filter_name], values), strict=True)
    assert [(value, script, python) for value, script, python in pairs if script != python] == []


def test_zero_keeps_its_unit_and_pages_use_proper_signs(in_browser):
    assert in_browser("formatSeconds", [0, 1.5e-6, -0.25, None]) == ["0 s", "1.50 µs", "-250 ms", "\N{EN DASH}"]
    assert in_browser("formatBytes", [0, 3.7, 1125]) == ["0 B", "4 B", "1.12 kB"]
