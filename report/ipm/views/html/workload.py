"""The page of a workload store."""

from pathlib import Path

from ipm.base.output import write_file
from ipm.model.parts import USUAL_PARTS
from ipm.views.html.shared.numbers import FILTERS
from ipm.views.html.shared.parts import drawn_parts
from ipm.views.html.shared.shell import render
from ipm.workload.access import readers_of
from ipm.workload.overview import Overview, Usage, overview
from ipm.workload.queries import connect
from ipm.workload.store import Store


def write_workload_page(store: Path, output: Path, name: str | None = None) -> int:
    """Returns the number of jobs. Whoever may read the store may read the page."""
    with connect(store) as database:
        facts = overview(database)
    write_file(output, workload_page(name or store.resolve().name, facts), Store(store).contents(), readers_of(store))
    return facts.total.jobs


def workload_page(name: str, overview: Overview) -> str:
    def hours(value: float) -> str:
        return "< 0.01" if 0 < value < 0.01 and overview.total.hours > 10 else FILTERS["number"](value)

    def share(part: float, whole: float) -> str:
        return FILTERS["percent"](part / whole if whole else None)

    def by_part(usage: Usage) -> dict[str, float]:
        return {part: getattr(usage, part) for part in USUAL_PARTS}

    context = {"name": name, "parts": drawn_parts(USUAL_PARTS), **vars(overview)}
    return render("workload.html.j2", context, hours=hours, share=share, by_part=by_part)
