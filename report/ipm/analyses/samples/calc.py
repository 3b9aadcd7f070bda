"""Which samples split CALC, and whose."""

from typing import NamedTuple

import numpy as np

from ipm.analyses.samples.cpu_time import by_stack
from ipm.analyses.samples.functions import stack_facts
from ipm.model.columns import Floats, Mask
from ipm.model.parts import CALC
from ipm.model.profile import EMPTY_STACK, Profile


class Ranks(NamedTuple):
    """Of the ranks that entered a region."""

    sampled: int  # how many have samples at all
    late: int  # the one with most CALC
    usual: int  # the median of the others


def ranks_in(profile: Profile, region: int) -> Ranks | None:
    times = profile.times
    chosen = np.flatnonzero(times.region == region)
    chosen = chosen[np.isin(times.rank[chosen], profile.samples.roots.rank)]
    ranks = times.rank[chosen[np.argsort(-times.part_s[CALC][chosen], kind="stable")]].tolist()
    return Ranks(len(ranks), ranks[0], ranks[len(ranks) // 2]) if ranks else None


def roots_in(profile: Profile, region: int, rank: int | None = None) -> Mask:
    roots = profile.samples.roots
    inside: Mask = profile.inside(region)[roots.region]
    return inside if rank is None else inside & (roots.rank == rank)


def calc_by_stack(profile: Profile, chosen: Mask) -> Floats:
    """CPU seconds of the chosen roots, without those in a call or beside one."""
    outside_calls: Mask = stack_facts(profile).call == EMPTY_STACK
    return by_stack(profile, chosen & ~profile.samples.roots.aside) * outside_calls
