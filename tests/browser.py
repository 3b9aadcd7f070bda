"""Open our pages in Chromium. A console error or a network request fails the test."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        # With none on PATH, Playwright looks for the one that `playwright install` fetches.
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """open_page(path) gives a Playwright page, in a laptop's window."""
    contexts, faults = [], []

    def open_file(path, with_scripts=True):
        address = Path(path).resolve().as_uri()
        window = {"width": 1366, "height": 768}
        contexts.append(
            context := chromium.new_context(viewport=window, offline=True, java_script_enabled=with_scripts)
        )
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(f"console: {message.text}"))
        page.on("pageerror", lambda error: faults.append(f"script: {error}"))
        page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        page.on("request", lambda request: request.url != address and faults.append(f"request: {request.url}"))
        page.goto(address)
        return page

    yield open_file
    for context in contexts:
        context.close()
    assert not faults
