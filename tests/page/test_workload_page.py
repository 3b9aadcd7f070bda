"""The workload page leads from a total to its jobs, and shows the figures that SQL gives."""

import pytest
from browser import cells, printing, tile
from centre.test_workload import sql
from centre_samples import write_two_years
from ipm.views.html import workload
from ipm.views.html.shared.numbers import FILTERS
from playwright.sync_api import expect

JOBS = 400


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two-years")
    workload.write_workload_page(write_two_years(folder / "store", JOBS), folder / "page.html")
    return folder / "store"


@pytest.fixture
def page(store, open_page):
    opened = open_page(store.with_name("page.html"))
    opened.wait_for_selector("#jobs table")
    return opened


def assert_totals(page, store, condition):
    ((jobs, hours),) = sql(store, f"SELECT count(*), sum(core_hours) FROM jobs WHERE {condition}")
    expect(tile(page.locator("#total"), "Jobs")).to_have_text(f"{jobs:,}")
    expect(tile(page.locator("#total"), "Core-hours")).to_have_text(FILTERS["number"](hours))
    return FILTERS["number"](hours)


def test_each_total_is_that_of_sql_and_the_newest_month_comes_first(page, store):
    expect(page.locator("#verdict")).to_contain_text(f"Of {assert_totals(page, store, 'true')} core-hours")
    expect(page.locator("#months td").first).to_have_text("2025-12")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    for card, column in {
        "months": "month",
        "users": "username",
        "accounts": "allocation",
        "applications": "application",
    }.items():
        query = f"SELECT {column}, count(*), sum(core_hours), sum(waste_hours) FROM jobs GROUP BY 1"
        expected = {(name, str(jobs), *map(FILTERS["number"], hours)) for name, jobs, *hours in sql(store, query)}
        assert {tuple(row.split("\t")[:4]) for row in page.locator(f"#{card} tbody tr").all_inner_texts()} == expected


def test_a_total_leads_to_its_jobs_and_a_job_to_its_details(page, store):
    page.locator("#users").get_by_role("link", name="user001").press("Enter")
    assert_totals(page, store, "username = 'user001'")
    ((month,),) = sql(store, "SELECT mode(month ORDER BY month) FROM jobs WHERE username = 'user001'")
    page.get_by_label("Month").select_option(month)
    assert_totals(page, store, chosen := f"username = 'user001' AND month = '{month}'")
    page.locator("#jobs").get_by_role("button", name="Started").click()
    ((job_id, command),) = sql(store, f"SELECT job_id, command FROM jobs WHERE {chosen} ORDER BY start LIMIT 1")
    assert cells(page.locator("#jobs tbody"), "")[0] == job_id
    assert page.locator("#jobs td").first.evaluate("it => it.scrollWidth <= it.clientWidth")
    expect(page.get_by_text(command)).to_be_hidden()
    with printing(page):
        expect(page.get_by_text(command)).to_be_visible()
        expect(page.get_by_text(f"Only jobs with user user001, month {month}.")).to_be_visible()
    page.go_back()
    assert_totals(page, store, "username = 'user001'")


@pytest.mark.parametrize(
    ("typed", "condition"),
    [
        (" OCEAN  project-00 ", "application = 'ocean' AND allocation LIKE 'project-00%'"),
        ("90000123", "job_id LIKE '90000123%'"),
        ("2024", "month LIKE '2024%'"),
    ],
)
def test_search(page, store, typed, condition):
    page.get_by_label("Search").fill(typed)
    assert_totals(page, store, condition)
    page.get_by_label("Search").fill("no such thing")
    expect(page.locator("#total")).to_have_text("No job matches.")


def test_a_page_that_is_cut_down_keeps_its_totals_and_says_so(store, open_page, tmp_path, monkeypatch):
    monkeypatch.setattr(workload, "MOST_SUMS", 150)
    monkeypatch.setattr(workload, "MOST_JOBS", 80)
    workload.write_workload_page(store, tmp_path / "page.html")
    assert_totals(page := open_page(tmp_path / "page.html"), store, "true")
    expect(page.locator("#total")).to_contain_text("share the name (others)")
    expect(page.locator("#jobs")).to_contain_text(f"room for 80 of these {JOBS} jobs")
    page.locator("#jobs").get_by_role("button", name="Show all").press("Enter")
    expect(page.locator("#jobs tbody tr:not(.below)").nth(15)).to_be_focused()
    listed = set(page.locator("#jobs tr:not(.below) td:nth-child(3)").all_inner_texts())
    assert listed == {user for (user,) in sql(store, "SELECT username FROM jobs")}
