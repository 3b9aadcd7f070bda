"""The efficiencies of each region."""

from ipm.analyses.efficiency import efficiency
from ipm.model.profile import Profile
from ipm.tables.records import Columns, with_region_names


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    return with_region_names(profile, {"region": list(range(len(profile.regions))), **efficiency(profile)})
