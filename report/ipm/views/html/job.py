"""The page of one job. The first screen and the facts of the run are HTML; scripts draw the other views."""

from datetime import datetime, timezone
from os import PathLike
from pathlib import Path

import numpy as np

from ipm.analyses.findings import findings
from ipm.analyses.hangs.blocked import current_calls
from ipm.analyses.hangs.explain import explain_hang
from ipm.analyses.sites import sources
from ipm.analyses.trust import is_terse, losses, profiler_cost_s
from ipm.base.output import write_file
from ipm.model.columns import largest
from ipm.model.machine import Machine
from ipm.model.profile import MAIN, NONE, Profile
from ipm.tables.breakdown import by_region, time_names
from ipm.views.html.data.calls import calls
from ipm.views.html.data.page import page_data
from ipm.views.html.shared.encoding import Limits, number, short
from ipm.views.html.shared.parts import drawn_parts
from ipm.views.html.shared.shell import render

MOST_FINDINGS, MOST_WAITS, MOST_STOPPED, MOST_IN_SUMMARY = 30, 10, 64, 5


def write_page(
    profile: Profile, path: str | PathLike[str], peak_gflops: float | None = None, machine: Machine | None = None
) -> None:
    """`peak_gflops` is one rank's. Message times are drawn against those of `machine`."""
    found = findings(profile)
    page = render(
        "job.html.j2",
        filters={"short": short},
        parts=drawn_parts(profile.parts, with_waiting=True),
        profile=profile,
        job=profile.job,
        started=_date(profile.job.start),
        findings=found[:MOST_FINDINGS],
        finding_count=len(found),
        data=page_data(profile, peak_gflops, machine, {finding.region for finding in found[:MOST_FINDINGS]}),
        **_summary(profile),
        **_trust(profile),
        **_ending(profile),
    )
    write_file(Path(path), page, inputs=[profile.path])


def _date(stamp: float) -> str | None:
    if not 0 < stamp < 2**35:
        return None
    return f"{datetime.fromtimestamp(stamp, timezone.utc):%Y-%m-%d %H:%M} UTC"


def _summary(profile: Profile) -> dict[str, object]:
    means = by_region(profile)

    def parts(region: int) -> dict[str, float | None]:
        return {name: number(means[f"{name}_s"][region]) for name in time_names(profile)}

    outermost = np.flatnonzero([region.parent == MAIN for region in profile.regions])
    longest = outermost[largest(means["wall_s"][outermost], MOST_IN_SUMMARY)].tolist()
    return {
        "whole": parts(MAIN),
        "pop": {name: float(means[name][MAIN]) for name in ("load_balance", "communication", "parallel")},
        "longest_regions": {region: parts(region) for region in longest if profile.has_regions},
        "longest_calls": calls(profile, MAIN, Limits(rows=MOST_IN_SUMMARY))["columns"],
    }


def _trust(profile: Profile) -> dict[str, object]:
    return {
        "losses": losses(profile),
        "is_terse": is_terse(profile),
        "cost_s": profiler_cost_s(profile),
        "init_s": float(np.fmax.reduce(profile.tasks.init_s)),
        "paused_s": float(np.fmax.reduce(profile.tasks.paused_s)),
    }


def _ending(profile: Profile) -> dict[str, object]:
    """Where the ranks of a partial profile were, those that hold up the rest first."""
    hang, tasks = explain_hang(profile), profile.tasks
    first = np.isin(tasks.rank, hang.culprits if hang else ())
    stopped = largest(2 * first + (tasks.state != "finished"), MOST_STOPPED if profile.job.partial else 0)
    return {
        "hang": hang,
        "waits": hang.waits[:MOST_WAITS] if hang else (),
        "stopped": stopped.tolist(),
        "calling": current_calls(profile),
        "place_of": lambda site: "" if site == NONE else str(sources(profile)[site]),
    }
