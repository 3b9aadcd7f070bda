"""The efficiencies of the POP model."""

from dataclasses import dataclass

from ipm.model.columns import Floats, Groups, Ints, Table, ratio
from ipm.model.parts import useful_s
from ipm.model.profile import Profile, cached_per_profile


@dataclass(frozen=True, eq=False)
class Efficiency(Table):
    """One entry for each of `profile.regions`, over the ranks that entered it. 1 is best; NaN is unknown."""

    region: Ints
    load_balance: Floats  # mean / max of the time outside MPI and LBST
    communication: Floats  # that max / the longest wall time
    parallel: Floats  # their product


@cached_per_profile
def efficiency(profile: Profile) -> Efficiency:
    times = profile.times
    regions = Groups(times.region)
    work_s = useful_s(times.part_s)
    mean_s, most_s, wall_s = regions.sum(work_s) / regions.size(), regions.max(work_s), regions.max(times.wall_s)
    return Efficiency(times.region[regions.member], ratio(mean_s, most_s), ratio(most_s, wall_s), ratio(mean_s, wall_s))
