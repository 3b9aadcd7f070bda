"""What the job page shows with each finding."""

import numpy as np

from ipm.analyses.findings.finding import Finding
from ipm.base.text import format_seconds
from ipm.model.columns import pick
from ipm.model.profile import Profile
from ipm.tables import lateness
from ipm.tables.records import length, records
from ipm.views.html.shared.encoding import Json

MOST_RANKS = 6
LEAST_HIDDEN = 0.01


def basis(profile: Profile, finding: Finding) -> Json | None:
    """A few ranks of a late rank's table, and the mean of all."""
    if not finding.lateness or not (columns := lateness.by_rank(profile, finding)):
        return None
    shown = np.linspace(0, length(columns) - 1, MOST_RANKS).round().astype(np.int64)
    mean = lateness.means(columns)
    rows = [
        *records(pick(columns, np.union1d(shown, np.flatnonzero(columns["rank"] == finding.rank)))),
        mean | {"rank": "mean"},
    ]
    return {
        "part": finding.lateness.part,
        "rows": rows,
        "ranks": length(columns),
        "differs": any(format_seconds(row["part_s"]) != format_seconds(row["spent_s"]) for row in rows),
        "has_hidden": mean["hidden_s"] > LEAST_HIDDEN * mean["waited_s"],
        "waits": mean["waited_s"] != 0,
        "longest_s": max(row["spent_s"] + row["waited_s"] for row in rows),
    }


def focus(finding: Finding) -> Json:
    """A Focus of scripts/focus.js."""
    return {
        "rank": finding.rank,
        "call": finding.call,
        "place": str(finding.place or ""),
        "line": finding.culprit and str(finding.culprit),
    }
