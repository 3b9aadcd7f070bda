"""The pages of the runs that a comparison links to."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from ipm.model.profile import Profile
from ipm.views.html.job import page_beside, write_page


class RunPages:
    """A profile that has no page beside it gets one in a folder beside the comparison's."""

    def __init__(self, comparison_page: Path, writes: bool, with_source: bool) -> None:
        self._home, self._writes, self._with_source = comparison_page.absolute(), writes, with_source
        self.folder = comparison_page.with_name(f"{comparison_page.stem}-runs")
        self.links: dict[Path, str] = {}
        self.written = 0

    def add(self, profile: Profile, peak_gflops: float | None) -> None:
        page = page_beside(profile.path)
        if (
            not (page.is_file() and page.stat().st_mtime >= profile.path.stat().st_mtime)
            or page.absolute() == self._home
        ):
            if not self._writes:
                return
            self.written += 1
            page = self.folder / f"{self.written}-{re.sub(r'[^A-Za-z0-9.-]', '_', page.name)[-80:]}"
            write_page(profile, page, peak_gflops, with_source=self._with_source)
        self.links[profile.path] = "./" + quote(os.fsencode(os.path.relpath(page.absolute(), self._home.parent)))
