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
    group: str  # the views of a group share a tab
    question: str  # that it answers
    by_region: bool = False  # whether the Region menu filters it

    def file(self, name: str) -> str | None:
        """Its path as templates name it, if the view has such a file."""
        return f"job_views/{self.name}/{name}" if (Path(__file__).parent / self.name / name).exists() else None

    def data(self, function: str, *arguments: object) -> Any:
        """What a function of its data.py returns, if it has one."""
        module = self.file("data.py") and importlib.import_module(f"{__name__}.{self.name}.data")
        return getattr(module, function)(*arguments) if hasattr(module, function) else {}


VIEWS = [
    View("overview", "Overview", "Summary", ""),
    View("regions", "Regions", "Summary", "Which phase takes the time?", by_region=True),
    View("timeline", "Timeline", "Summary", "When did it happen?"),
    View("run", "Run", "Summary", "What was run, and can the profile be trusted?"),
    View("functions", "Functions", "Compute", "What does the program compute?", by_region=True),
    View("cores", "Cores", "Compute", "Are the cores in use?"),
    View("flops", "Flops", "Compute", "How fast does it compute?", by_region=True),
    View("ranks", "Ranks", "Waiting", "Which ranks work, and which wait?", by_region=True),
    View("communicators", "Communicators", "Waiting", "Which groups of ranks wait, and for whom?", by_region=True),
    View("calls", "Calls", "Calls", "Which call, on which line?", by_region=True),
    View("messages", "Messages", "Calls", "Latency or bandwidth?", by_region=True),
    View("traffic", "Traffic", "Calls", "Who talks to whom?", by_region=True),
    View("files", "Files", "Files", "Which file?", by_region=True),
    View("memory", "Memory", "Memory", "Will it run out of memory?"),
]
