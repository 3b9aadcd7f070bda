"""How much of each row's time was spent waiting for other ranks."""

import numpy as np

from ipm.calls import Kind
from ipm.columns import Floats, Groups
from ipm.model import Profile, once_a_profile


@once_a_profile
def row_waits(profile: Profile) -> Floats:
    """Estimated seconds of waiting, for each of `profile.rows`. Barriers have theirs too, though it is LBST."""
    rows = profile.rows
    waits = np.zeros(len(rows))
    chosen = np.flatnonzero(profile.rows_of_kind(Kind.BARRIER, Kind.ALL_TO_ALL) & (rows.count > 0))
    some = rows.where(chosen)
    same = Groups(some.region, some.call, some.size, some.site, some.comm_size)
    waits[chosen] = (some.seconds - some.count * same.min(some.seconds / some.count)[same.index]).clip(0)
    return waits
