"""The page of one job: the frame around the views of job_views/."""

from datetime import datetime, timezone
from os import PathLike
from pathlib import Path

from markupsafe import Markup

from ipm.analyses.excerpts import excerpt
from ipm.analyses.findings import findings
from ipm.analyses.profiler_cost import profiler_cost_s
from ipm.analyses.sites import lacks_of_lines
from ipm.analyses.trust import losses
from ipm.base.output import write_file
from ipm.model.machine import Machine
from ipm.model.profile import Profile
from ipm.views.html.evidence import basis, focus
from ipm.views.html.job_data import page_data
from ipm.views.html.job_views import VIEWS
from ipm.views.html.shared.encoding import plain
from ipm.views.html.shared.parts import drawn_parts
from ipm.views.html.shared.shell import render

MOST_FINDINGS = 30


def write_page(
    profile: Profile,
    path: str | PathLike[str],
    peak_gflops: float | None = None,
    machine: Machine | None = None,
    with_source: bool = True,
) -> None:
    """`peak_gflops` is one rank's. Message times are drawn against those of `machine`."""
    found = findings(profile)
    shown = found[:MOST_FINDINGS]
    for_all = {
        "profile": profile,
        "job": profile.job,
        "parts": drawn_parts(profile.parts, with_waiting=True),
        "started": _date(profile.job.start),
        "findings": shown,
        "excerpts": [excerpt(profile, finding.culprit or finding.place) if with_source else None for finding in shown],
        "lacks_of_lines": lacks_of_lines(profile),
        "finding_count": len(found),
        "losses": losses(profile),
        "cost_s": profiler_cost_s(profile),
    }
    contents = {
        view: Markup(render(template, for_all | view.data("for_template", profile)))
        for view in VIEWS
        if (template := view.file("view.html.j2"))
    }
    data = page_data(profile, peak_gflops, machine, {finding.region for finding in shown})
    scripts = ["scripts/job.js", *filter(None, (view.file("view.js") for view in VIEWS))]
    evidence = {"bases": [basis(profile, finding) for finding in shown], "focuses": plain(list(map(focus, shown)))}
    frame = {"views": VIEWS, "scripts": scripts, "contents": contents, "data": data}
    page = render("job.html.j2", for_all | evidence | frame)
    write_file(Path(path), page, inputs=[profile.path])


def page_beside(profile: Path) -> Path:
    """Where `ipm run` puts a profile's page."""
    return profile.with_name(profile.name.removesuffix(".gz").removesuffix(".xml") + ".html")


def _date(stamp: float) -> str | None:
    if not 0 < stamp < 2**35:
        return None
    return f"{datetime.fromtimestamp(stamp, timezone.utc):%Y-%m-%d %H:%M} UTC"
