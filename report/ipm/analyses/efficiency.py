"""The efficiencies of the POP model."""

from ipm.model.columns import Floats, Groups, ratio
from ipm.model.parts import useful_s
from ipm.model.profile import Profile, cached_per_profile


@cached_per_profile
def efficiency(profile: Profile) -> dict[str, Floats]:
    """One entry for each of `profile.regions`, over the ranks that entered it. 1 is best; NaN is unknown."""
    times = profile.times
    regions = Groups(times.region)
    work_s = useful_s(times.part_s)
    mean_s, most_s, wall_s = regions.sum(work_s) / regions.size(), regions.max(work_s), regions.max(times.wall_s)
    load_balance, communication = ratio(mean_s, most_s), ratio(most_s, wall_s)
    return {"load_balance": load_balance, "communication": communication, "parallel": ratio(mean_s, wall_s)}
