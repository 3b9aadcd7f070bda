"""The views of the job page. Each is a folder here and a line in VIEWS, and has those of these files that it needs:

view.html.j2  what it shows without scripts, given what data.py's `for_template(profile)` returns
view.js       `draw(data, region, job)`, given what data.py's `for_script(profile, region, limits)` returns
view.css      its styles
"""

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class View:
    name: str  # of its folder, and in the page's address
    title: str
    by_region: bool = False  # whether the Region menu filters it

    def file(self, name: str) -> str | None:
        """Its path as templates name it, if the view has such a file."""
        return f"job_views/{self.name}/{name}" if (Path(__file__).parent / self.name / name).exists() else None

    def data(self, function: str, *arguments: object) -> Any:
        """What a function of its data.py returns, if it has one."""
        module = self.file("data.py") and importlib.import_module(f"{__name__}.{self.name}.data")
        return getattr(module, function)(*arguments) if hasattr(module, function) else {}


VIEWS = [
    View("overview", "Overview"),
    View("regions", "Regions", by_region=True),
    View("ranks", "Ranks", by_region=True),
    View("functions", "Functions", by_region=True),
    View("calls", "Calls", by_region=True),
    View("communicators", "Communicators", by_region=True),
    View("messages", "Messages", by_region=True),
    View("traffic", "Traffic", by_region=True),
    View("files", "Files", by_region=True),
    View("flops", "Flops", by_region=True),
    View("cores", "Cores"),
    View("memory", "Memory"),
    View("timeline", "Timeline"),
    View("run", "Run"),
]
