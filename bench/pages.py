"""The size of the largest pages, and how long Chromium takes to show them. A second argument keeps them there."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import report_scale
import targets
from centre_samples import write_many_regions, write_two_years
from playwright.sync_api import Browser, sync_playwright

RANKS, REGIONS, JOBS = 65_536, 600, 200_000
MOST_S, MOST_BYTES = 2.0, 3_000_000
DRAWN = "nav [aria-current], #jobs table"
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def write_pages(ipm: str, folder: Path) -> dict[str, Path]:
    tasks = (report_scale.task_xml(rank, RANKS, old=False) for rank in range(RANKS))
    report_scale.write_profile(folder / "ranks.ipm.xml", tasks, old=False)
    commands: dict[str, list[str | Path]] = {
        f"{RANKS:,} ranks": ["report", folder / "ranks.ipm.xml"],
        f"{REGIONS} regions": ["report", write_many_regions(folder / "regions.ipm.xml", REGIONS)],
        f"{JOBS:,} jobs": ["workload", "report", write_two_years(folder / "large-store", JOBS)],
    }
    pages = {name: folder / f"{name.split()[-1]}.html" for name in commands}
    for name, words in commands.items():
        subprocess.run([ipm, *words, "-o", pages[name]], check=True, capture_output=True)
    return pages


def seconds_to_open(browser: Browser, path: Path) -> float:
    page = browser.new_page()
    start = time.perf_counter()
    page.goto(path.absolute().as_uri())
    page.wait_for_selector(DRAWN)
    page.evaluate(PAINTED)
    seconds = time.perf_counter() - start
    page.close()
    return seconds


def main(ipm: str, folder: Path) -> None:
    pages = write_pages(ipm, folder)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, path in pages.items():
            seconds, size = statistics.median(seconds_to_open(browser, path) for _ in range(5)), path.stat().st_size
            print(
                f"{name:13} {seconds:5.2f} s{targets.mark(f'the time to open {name}', seconds < MOST_S)}"
                f"{size / 1e6:5.2f} MB{targets.mark(f'the size of the page of {name}', size < MOST_BYTES)}"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(sys.argv[2] if sys.argv[2:] else scratch))
    targets.exit_if_any_missed()
