"""The time before the wall time begins."""

from dataclasses import dataclass

import numpy as np

from ipm.model.columns import Floats, Ints, Table
from ipm.model.profile import Profile
from ipm.model.resources import allotments


@dataclass(frozen=True, eq=False)
class Starts(Table):
    """One entry for each rank that knows when its process began."""

    rank: Ints
    before_init_s: Floats
    init_s: Floats
    cpu_s: Floats  # this and the next are over both spans
    queued_s: Floats


def starts(profile: Profile) -> Starts:
    given = allotments(profile)
    given = given.where(given.age_s > 0)
    init_s = np.nan_to_num(profile.tasks.init_s[profile.task_of(given.rank)]).clip(0, given.age_s)
    return Starts(given.rank, given.age_s - init_s, init_s, given.cpu_before_s, given.queued_before_s)
