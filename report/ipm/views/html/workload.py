"""The page of a workload store."""

from ipm.base.text import format_number
from ipm.views.html.numbers import FILTERS
from ipm.views.html.shell import render
from ipm.workload.overview import Overview


def workload_page(name: str, overview: Overview) -> str:
    def hours(value: float) -> str:
        return "< 0.01" if 0 < value < 0.01 and overview.total.hours > 10 else format_number(value)

    def share(part: float, whole: float) -> str:
        return FILTERS["percent"](part / whole if whole else None)

    return render("workload.html.j2", {"hours": hours, "share": share}, name=name, **vars(overview))
