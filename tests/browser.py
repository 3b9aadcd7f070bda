"""Open our pages in a browser. A console error or a network request fails the test."""

import contextlib
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

LAPTOP = {"width": 1366, "height": 768}


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def chromium(playwright):
    # With none on PATH, Playwright looks for the one that `playwright install` fetches.
    with contextlib.closing(playwright.chromium.launch(executable_path=shutil.which("chromium"))) as browser:
        yield browser


def watched_page(context, path, faults):
    """Following a link to another file is no request that the page makes."""

    def note_request(request):
        if not request.url.startswith("data:") and not (
            request.is_navigation_request() and request.url.startswith("file:")
        ):
            faults.append(f"request: {request.url}")

    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and faults.append(f"console: {message.text}"))
    page.on("pageerror", lambda error: faults.append(f"script: {error}"))
    page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
    page.on("request", note_request)
    page.goto(Path(path).resolve().as_uri())
    return page


@pytest.fixture
def open_page(chromium):
    """open_page(path) gives a Playwright page, in a laptop's window."""
    contexts, faults = [], []

    def open_file(path, with_scripts=True):
        contexts.append(chromium.new_context(viewport=LAPTOP, offline=True, java_script_enabled=with_scripts))
        return watched_page(contexts[-1], path, faults)

    yield open_file
    for context in contexts:
        context.close()
    assert not faults


def visit(page, name):
    """Goes to a view of the job page by its tabs."""
    page.wait_for_selector("#groups [aria-current]")
    tab = page.locator(f"#tabs [data-view={name.lower()}]")
    if not tab.is_visible():
        page.locator("#groups a", has_text=tab.get_attribute("data-group")).click()
        page.wait_for_selector(f"#tabs [data-view={name.lower()}]:not([hidden])", state="attached")
    if tab.get_attribute("aria-current") is None:
        tab.click()
    page.wait_for_selector(f"#view-{name.lower()}.current")
    return page.locator(".view.current")


def cells(view, row_text):
    return [cell.strip() for cell in view.locator("tr", has_text=row_text).first.locator("td").all_inner_texts()]


def tile(view, name):
    return view.locator(f".tiles div:has(dt:text-is('{name}'), dt > :text-is('{name}')) dd")


@contextlib.contextmanager
def printing(page):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    yield
    page.emulate_media(media="screen")
