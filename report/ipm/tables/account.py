"""Each second of the wall time under one cause, as a mean over the ranks."""

import numpy as np

from ipm.analyses.account.books import account
from ipm.analyses.account.causes import CAUSES, USEFUL, Cause
from ipm.model.columns import ratio
from ipm.model.profile import Profile
from ipm.tables.records import Columns


def by_cause(profile: Profile) -> Columns:
    """Useful causes first, and without those that have no time. Every loss has its row."""
    seconds = {cause: it for cause, it in account(profile).items() if it > 0 or not cause.startswith(USEFUL)}
    names = sorted(seconds, key=lambda cause: (not cause.startswith(USEFUL), -seconds[cause]))
    of_parts = {USEFUL + part: Cause(part.upper(), meaning) for part, meaning in profile.parts.items()}
    described, times = of_parts | CAUSES, np.array([seconds[cause] for cause in names])
    return {
        "cause": names,
        "seconds": times,
        "share": ratio(times, profile.job.wall_s),
        "useful": [cause.startswith(USEFUL) for cause in names],
        "title": [described[cause].title for cause in names],
        "meaning": [described[cause].meaning for cause in names],
    }


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    return by_cause(profile)
