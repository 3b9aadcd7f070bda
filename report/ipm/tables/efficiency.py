"""The efficiencies of each region."""

from ipm.analyses.efficiency import efficiency
from ipm.analyses.resources.threads import thread_efficiency
from ipm.model.profile import Profile
from ipm.tables.records import Columns, with_region_names


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    columns = {
        "region": list(range(len(profile.regions))),
        **efficiency(profile),
        "threads": thread_efficiency(profile),
    }
    return with_region_names(profile, columns)
