"""The pages of the runs that a comparison links to."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from ipm.analyses.comparison.runs import Run
from ipm.readers import read_with_progress
from ipm.views.html.job import page_beside, write_page


class RunPages:
    """A profile that has no page beside it gets one in a folder beside the comparison's."""

    def __init__(self, comparison_page: Path, with_source: bool) -> None:
        self._home, self._with_source = comparison_page.absolute(), with_source
        self.folder = comparison_page.with_name(f"{comparison_page.stem}-runs")
        self.links: dict[Path, str] = {}
        self.written = 0

    def link_existing(self, runs: list[Run]) -> None:
        """Such a page may hold source code."""
        for run in runs if self._with_source else ():
            page = page_beside(run.path)
            if page.is_file() and page.stat().st_mtime >= run.path.stat().st_mtime and page.absolute() != self._home:
                self._link(run, page)

    def write_missing(self, runs: list[Run]) -> None:
        """Those of an earlier comparison go, since the folder is passed on whole."""
        for earlier in self.folder.glob("[0-9]*-*.ipm-run.html"):
            earlier.unlink()
        for run in (it for it in runs if it.path not in self.links and it.path.is_file()):
            name = re.sub(r"[^A-Za-z0-9-]", "_", page_beside(run.path).stem.removesuffix(".ipm"))[-80:]
            page = self.folder / f"{self.written + 1}-{name}.ipm-run.html"
            write_page(read_with_progress(run.path), page, run.peak_gflops, with_source=self._with_source)
            self._link(run, page)
            self.written += 1

    def _link(self, run: Run, page: Path) -> None:
        self.links[run.path] = "./" + quote(os.fsencode(os.path.relpath(page.absolute(), self._home.parent)))
