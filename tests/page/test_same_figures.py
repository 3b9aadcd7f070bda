"""A figure that stands in two places, or on the page and in `ipm export`, is the same figure."""

import json
from collections import defaultdict
from pathlib import Path

import pytest
from browser import printing
from click.testing import CliRunner
from hypothesis import example, given
from hypothesis import strategies as st
from ipm.cli import main
from ipm.readers import read_profile
from ipm.views.html.shared.encoding import plain
from ipm.views.html.shared.numbers import FILTERS

TESTS = Path(__file__).parents[1]
seconds, percent, size = (FILTERS[name] for name in ("seconds", "percent", "bytes"))
TABLES = """() => Object.fromEntries([...document.querySelectorAll("main .card:has(> .scroll)")].map((card) => {
    const [titles, ...rows] = [...card.querySelector("table").rows].filter((row) => !row.matches(".below"))
        .map((row) => [...row.cells].map((cell) => cell.textContent.trim()));
    const records = rows.map((row) => Object.fromEntries(titles.map((it, at) => [it, row[at]])));
    return [card.querySelector("h2").textContent, records];
}))"""


def exported(path, table):
    return json.loads(CliRunner().invoke(main, ["export", str(path), "--table", table, "--format", "json"]).stdout)


def sums(rows, key, column):
    found = defaultdict(float)
    for row in rows:
        found[row[key]] += row[column]
    return found


@pytest.mark.parametrize(
    "name",
    [
        "recordings/applications/madbench-pdgemr2d.ipm.xml.gz",
        "recordings/applications/physics-blocks.ipm.xml.gz",
        "corpus/recorded/lammps-dumps-and-uneven/sick.ipm.xml.gz",
        "resources/slept-until-killed.ipm.xml.gz",
    ],
)
def test_the_views_agree_with_each_other_and_with_export(name, page_of):
    path = TESTS / name
    page, times, calls = page_of(read_profile(path)), exported(path, "breakdown"), exported(path, "calls")
    with printing(page):
        tables = page.evaluate(TABLES)
    whole = [row for row in times if row["region"] == "ipm_main"]
    ranks, parts = (
        len(whole),
        {"CALC": "calc_s", "IO": "io_s", "MPI": "mpi_s", "MPI waiting": "wait_s", "LBST": "lbst_s"},
    )

    means = {part: seconds(sum(row[column] for row in whole) / ranks) for part, column in parts.items()}
    assert page.locator(".parts dd small").all_text_contents() == list(means.values())
    assert means.items() <= tables["Region tree"][0].items()
    assert {
        row["Part"]: row["Mean"] for row in tables["Spread across ranks"] if row["Part"] in parts
    }.items() <= means.items()
    for shown, row in zip(tables["Time by rank"], whole, strict=True):
        assert [shown[part] for part in parts] == [seconds(row[column]) for column in parts.values()]
    region_s = {row["Region"]: row["Time"] for row in tables["Region tree"]}
    assert all(region_s[row["Region"]] == row["Time per rank"] for row in tables.get("Longest regions", []))

    count, moved, spent_s, wait_s = (sums(calls, "call", it) for it in ("count", "bytes", "seconds", "wait_s"))
    for row in tables["Calls"]:
        call = row["Call"]
        assert [row["Count"], row["Bytes"]] == [f"{count[call]:,.0f}", size(moved[call] or None)]
        # A sum in another order may fall on the other side of an exact tie.
        for title, total_s in (("Time per rank", spent_s[call]), ("Waiting", wait_s[call] or None)):
            assert row[title] in {seconds(total_s and total_s / ranks * nudge) for nudge in (1 - 1e-9, 1 + 1e-9)}
    for brief, row in zip(tables["Longest calls"], tables["Calls"], strict=False):
        assert [brief[it] for it in ("Call", "Count, all ranks", "Time per rank", "Share of the run")] == [
            row[it] for it in ("Call", "Count", "Time per rank", "Share")
        ]

    account = {row["title"]: f"{percent(row['share'])} {seconds(row['seconds'])}" for row in exported(path, "account")}
    lines = zip(
        page.locator(".causes dt").all_text_contents(),
        page.locator(".causes dd:not(.meaning)").all_text_contents(),
        strict=True,
    )
    losses = {title.lstrip("0123456789"): text for title, text in lines}
    assert losses.keys() & account.keys() and all(account.get(title, text) == text for title, text in losses.items())
    stakes = page.locator(".stake strong").all_text_contents()
    assert stakes == [seconds(row["seconds"]) for row in exported(path, "findings")][: len(stakes)]


@given(st.integers(100, 99_999), st.integers(-12, 3), st.floats(-1e-6, 1e-6))
@example(894, 0, 1e-7)
def test_the_pages_data_rounds_like_the_value_itself(digits, power, nudge):
    value = (digits + 0.5) * 10.0**power * (1 + nudge)
    assert seconds(plain(value)) == seconds(value)
