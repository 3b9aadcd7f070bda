"""The page of a workload store."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from ipm.base.output import write_file
from ipm.model.parts import USUAL_PARTS
from ipm.views.html.shared.encoding import Json, packed, plain
from ipm.views.html.shared.numbers import FILTERS
from ipm.views.html.shared.parts import drawn_parts
from ipm.views.html.shared.shell import render
from ipm.workload import listing
from ipm.workload.access import readers_of
from ipm.workload.overview import overview
from ipm.workload.queries import connect
from ipm.workload.store import Store

MOST_NAMES, MOST_SUMS, MOST_JOBS = 4096, 60_000, 20_000
MOST_BYTES = 2_700_000
FURTHER_PARTS = {
    "idle": {"name": "idle", "label": "Idle cores", "style": "idle", "isUseful": False},
    "unseen": {"name": "unseen", "label": "Unseen", "style": "not-profiled", "isUseful": False},
}


def write_workload_page(store: Path, output: Path, name: str | None = None) -> int:
    """Returns the number of jobs. Whoever may read the store may read the page."""
    with connect(store) as database:
        facts, data = overview(database), _page_data(database)

    def hours(value: float | None) -> str:
        return "< 0.01" if value and value < 0.01 and facts.total["hours"] > 10 else FILTERS["number"](value)

    def share(part: float, whole: float) -> str:
        return FILTERS["percent"](part / whole if whole else None)

    context = {"name": name or store.resolve().name, "parts": drawn_parts(USUAL_PARTS) | FURTHER_PARTS, "data": data}
    context["scripts"] = ["workload_scripts/explorer.js"] if facts.total["jobs"] else []
    page = render("workload.html.j2", context | vars(facts), hours=hours, share=share)
    write_file(output, page, Store(store).contents(), readers_of(store))
    return int(facts.total["jobs"])


def _page_data(database: DuckDBPyConnection) -> Json | str:
    """Cut down until it fits."""
    names = MOST_NAMES
    while True:
        listing.prepare(database, names)
        sums = listing.sums(database)
        if len(sums["jobs"]) <= MOST_SUMS or names == 1:
            # These are shown whole, and their sums must be those of the headline.
            columns = plain(sums) | {name: plain(sums[name], 11) for name in ("core", "waste")}
            for jobs in (MOST_JOBS, MOST_JOBS // 2, MOST_JOBS // 4, MOST_JOBS // 8):
                data = packed(
                    {"sums": {"columns": columns}, "jobs": {"columns": plain(listing.single_jobs(database, jobs))}}
                )
                if not isinstance(data, str) or len(data) <= MOST_BYTES:
                    return data
            if names == 1:
                return data
        names = max(min(names, max(len(set(sums[name])) for name in listing.NAMES)) * 2 // 3, 1)
