"""What to fix, most seconds first."""

from ipm.analyses.findings import findings
from ipm.model.profile import Profile
from ipm.tables.records import Columns, with_region_names


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    found = findings(profile)
    columns = {name: [getattr(it, name) for it in found] for name in ("kind", "region", "rank", "seconds", "text")}
    return with_region_names(profile, columns | {"site": [finding.where or None for finding in found]})
