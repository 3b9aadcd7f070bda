"""What a finding about a late rank rests on, by rank."""

import numpy as np

from ipm.analyses.findings.finding import Finding
from ipm.model.columns import largest, pick
from ipm.model.profile import Profile
from ipm.tables.records import Columns, Record


def by_rank(profile: Profile, finding: Finding) -> Columns | None:
    """The ranks that were compared, the latest first. `part_s` is the region's time as every other table has it."""
    if not finding.lateness:
        return None
    (part, spent_s, waited_s, hidden_s), times = (
        finding.lateness,
        profile.times.where(profile.times.region == finding.region),
    )
    part_s = np.bincount(profile.task_of(times.rank), times.part_s[part], len(spent_s)) if part else spent_s * np.nan
    columns = {"rank": profile.tasks.rank, "part_s": part_s, "spent_s": spent_s, "waited_s": waited_s}
    columns["hidden_s"] = hidden_s
    compared = np.flatnonzero(np.isfinite(spent_s))
    return pick(columns, compared[largest(spent_s[compared])])


def means(ranks: Columns) -> Record:
    return {name: float(np.mean(column)) for name, column in ranks.items() if name != "rank"}
