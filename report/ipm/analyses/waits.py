"""How much of each row's time was spent waiting for other ranks: its time, less what its calls cost when none waits."""

from dataclasses import dataclass

import numpy as np

from ipm.analyses.payloads import has_peer, payloads
from ipm.model.calls import Kind, Trait
from ipm.model.columns import Floats, Groups, Ints, Mask, Table
from ipm.model.profile import Profile, cached_per_profile

SLOW = 10  # a call this many times slower than it can be is taken to wait
# The quickest and the slowest that a transfer is believed to be: seconds, and bytes per second.
BEST_LATENCY_S, BEST_BANDWIDTH = 1e-6, 20e9
WORST_LATENCY_S, WORST_BANDWIDTH = 10e-6, 1e9


@dataclass(frozen=True, eq=False)
class Waits(Table):
    """One entry for each of `profile.rows`."""

    seconds: Floats
    sync_point: Ints  # one number for all the rows of a call at which the same ranks synchronise; -1 for other rows


def row_waits(profile: Profile) -> Floats:
    """Estimated seconds of waiting, for each of `profile.rows`. Barriers have theirs too, though it is LBST."""
    return waits(profile).seconds


@cached_per_profile
def waits(profile: Profile) -> Waits:
    rows = profile.rows
    result = Waits(np.zeros(len(rows)), np.full(len(rows), -1, np.int32))
    # A call that has not returned says nothing of what such calls cost.
    stuck = rows.unfinished & (profile.rows_with(Trait.SYNCHRONISES) | profile.rows_with(Trait.BLOCKS))
    result.seconds[stuck] = rows.seconds[stuck]
    if profile.job.ranks == 1:
        return result
    possible = (rows.count > 0) & (rows.comm_size != 1) & has_peer(profile) & ~rows.unfinished
    if len(chosen := np.flatnonzero(possible & profile.rows_with(Trait.SYNCHRONISES))):
        result.seconds[chosen], result.sync_point[chosen] = _at_sync_points(profile, chosen)
    if len(chosen := np.flatnonzero(possible & profile.rows_with(Trait.BLOCKS))):
        result.seconds[chosen] = _for_messages(profile, chosen)
    return result


def _at_sync_points(profile: Profile, chosen: Ints) -> tuple[Floats, Ints]:
    """The rank that comes last does not wait, so the smallest mean over the ranks is what the call costs."""
    rows = profile.rows.where(chosen)
    uneven = profile.rows_with(Trait.UNEVEN)[chosen]
    size = np.where(uneven, -1, rows.size)
    site, region, same = rows.site, rows.region, (rows.call, size, rows.comm_size, rows.communicator)
    # Ranks may come to one collective from different lines, or even regions.
    site = np.where(_lacks_ranks(profile, chosen, Groups(region, site, *same)), -2, site)
    region = np.where(_lacks_ranks(profile, chosen, Groups(region, site, *same)), -2, region)
    points = Groups(region, site, *same)
    visits = Groups(points.index, rows.rank)
    mean_s = (visits.sum(rows.seconds) / visits.sum(rows.count))[visits.index]
    smallest_s = points.min(mean_s)
    least_s = np.where(uneven, WORST_LATENCY_S + rows.size / WORST_BANDWIDTH, np.maximum(rows.least_s, BEST_LATENCY_S))
    least_s = np.where(uneven[points.member], points.max(least_s), points.min(least_s))
    overall_s = points.sum(rows.seconds) / points.sum(rows.count)
    # If even the quickest rank is slow, the ranks take turns at being last.
    all_wait = (smallest_s > SLOW * least_s) & (smallest_s > overall_s / 4)
    cost_s = np.where(all_wait, least_s, smallest_s)[points.index]
    share = np.divide(mean_s - cost_s, mean_s, out=np.zeros(len(rows)), where=mean_s > 0)
    return rows.seconds * share, points.index


def _lacks_ranks(profile: Profile, chosen: Ints, groups: Groups) -> Mask:
    visits = Groups(groups.index, profile.rows.rank[chosen])
    ranks = np.bincount(groups.index[visits.member])[groups.index]
    return ranks < np.clip(profile.rows.comm_size[chosen] - len(profile.job.absent), 2, None)


def _for_messages(profile: Profile, chosen: Ints) -> Floats:
    """The cost is the least time seen for the call and size, kept within what any network takes.

    Without the upper bound, a sender that is late every time would pass for a slow network.
    """
    rows = profile.rows
    count, seconds, greatest_s = rows.count[chosen], rows.seconds[chosen], rows.greatest_s[chosen]
    moved = payloads(profile).call_bytes[chosen]
    # The least time of a Wait, or of a collective's root, may hold no transfer at all.
    exact = profile.rows_of_kind(Kind.RECEIVE, Kind.SEND, Kind.SENDRECV)[chosen]
    alike = Groups(rows.call[chosen], np.where(exact, -1, rows.site[chosen]), np.frexp(moved)[1])
    seen_s = alike.min(np.where(exact, rows.least_s[chosen], seconds / count))[alike.index]
    steps = np.log2(np.maximum(rows.comm_size[chosen], 2))
    moved *= np.where(profile.rows_with(Trait.ROOT_MOVES_ALL)[chosen], 2**steps, steps)
    best_s, worst_s = steps * BEST_LATENCY_S + moved / BEST_BANDWIDTH, steps * WORST_LATENCY_S + moved / WORST_BANDWIDTH
    cost_s = np.clip(seen_s, best_s, worst_s)
    one_long_wait = np.where(exact & (greatest_s > SLOW * worst_s), np.minimum(greatest_s, seconds) - cost_s, 0)
    return np.where(seconds > SLOW * cost_s * count, seconds - count * cost_s, one_long_wait.clip(0))
