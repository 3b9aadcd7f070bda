"""Each rank's time from the start of its process to the start of its wall time."""

from ipm.analyses.resources.start import starts
from ipm.model.profile import Profile
from ipm.tables.records import Columns


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    return dict(vars(starts(profile)))
