"""Follows waiting to the rank that waits for no one: the one that had most to do."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from ipm.analyses.account.pool import Claim, Pool
from ipm.analyses.account.run import LEAST_WAIT_S, Scope
from ipm.analyses.waits import row_waits, waits
from ipm.model.columns import Floats, Groups, Ints, Mask, largest
from ipm.model.profile import MAIN

LATE = 1.1  # times the mean
SLOWER_HOST = 1.15  # times the other hosts' work
TURNS_TOLERANCE = 1.3
MOST_TEAMS, MOST_SYNC_POINTS = 8, 20


class Reason(Enum):
    """What the late rank has more of."""

    NO_CPU = auto()
    SLOW_HOST = auto()
    FILE_IO = auto()
    IO_IN_TURNS = auto()  # each has as much, but none while another does
    WORK = auto()
    WORK_BEFORE_CALL = auto()  # though no more in all


@dataclass(frozen=True, eq=False)
class Delay:
    reason: Reason
    region: int
    task: int
    spent_s: Floats  # each rank's time in what this one has more of; NaN for ranks that it is not held against
    waited: Floats  # by row; nothing if most of it is in MPI_Finalize
    seconds: float  # what even shares would save


def busiest(pool: Pool, reason: Reason, own_s: Floats, team: Ints, counts: Mask) -> list[Delay]:
    """Region by region: first within each team, and then between them. `own_s` is by entry."""
    run, own_s = pool.run, own_s.copy()
    found: list[Delay] = []
    for scope in run.long_regions:
        spent_s = scope.by_task(own_s)
        if not run.is_worth(spent_s.max() - spent_s[counts].mean(), LEAST_WAIT_S):
            continue
        before, is_evened = len(found), np.zeros(run.ranks, np.bool_)
        for members in _uneven_teams(spent_s, team, counts):
            if delay := _late_one(pool, reason, scope, spent_s, members, counts):
                found.append(delay)
                spent_s = np.where(members, spent_s[members].mean(), spent_s)
                is_evened |= members
        if not is_evened[spent_s.argmax()] and (delay := _late_one(pool, reason, scope, spent_s, counts, counts)):
            found.append(delay)
        if len(found) > before:
            own_s[scope.entries] = 0
    return found


def _uneven_teams(spent_s: Floats, team: Ints, counts: Mask) -> list[Mask]:
    """None if the ranks are all one team. Those with the busiest ranks come first."""
    teams, spent_s = Groups(team[counts]), spent_s[counts]
    is_uneven = (teams.max(spent_s) > LATE * teams.sum(spent_s) / teams.size()) & (len(teams) > 1)
    order = largest(teams.max(spent_s) * is_uneven, min(MOST_TEAMS, int(is_uneven.sum())))
    return [counts & (team == number) for number in team[counts][teams.member[order]]]


def _late_one(pool: Pool, reason: Reason, scope: Scope, spent_s: Floats, members: Mask, counts: Mask) -> Delay | None:
    """None unless the others waited for half of its excess, and that is worth a finding."""
    run, task = pool.run, int(np.where(members, spent_s, -np.inf).argmax())
    mean_s = float(spent_s[members].mean())
    excess_s = float(spent_s[task]) - mean_s
    if spent_s[task] <= LATE * mean_s or not run.is_worth(excess_s, LEAST_WAIT_S):
        return None
    claim = pool.claim(task, members, scope.number, excess_s * members.sum())
    each_s = claim.total_s / members.sum()
    # The other teams wait for this one only for as long as it outlasts them.
    outsiders = counts & ~members
    lead_s = min(float(spent_s[task] - spent_s[outsiders].max(initial=0)), each_s)
    seconds = max(lead_s, claim.total_s / counts.sum())
    if each_s < excess_s / 2 or not run.is_worth(seconds, LEAST_WAIT_S):
        return None
    pool.take(claim)
    if outsiders.any() and lead_s > 0:
        pool.take(pool.claim(task, outsiders, scope.number, lead_s * outsiders.sum()))
    return _delay(reason, scope.number, task, np.where(members, spent_s, np.nan), claim, seconds)


def _delay(reason: Reason, region: int, task: int, spent_s: Floats, claim: Claim, seconds: float) -> Delay:
    waited = claim.idle + claim.hidden
    return Delay(reason, region, task, spent_s, waited * (waited.sum() > claim.early_s.sum()), seconds)


def held_back(pool: Pool, reason: Reason, task: int, spent_s: Floats) -> list[Delay]:
    """The wait for a rank that its machine slows down, at any share of the run."""
    run, excess_s = pool.run, float(spent_s[task] - spent_s.mean())
    if excess_s < LEAST_WAIT_S:
        return []
    claim = pool.claim(task, np.ones(run.ranks, np.bool_), MAIN, excess_s * run.ranks)
    if claim.total_s < LEAST_WAIT_S * run.ranks:
        return []
    pool.take(claim)
    return [_delay(reason, MAIN, task, spent_s, claim, claim.total_s / run.ranks)]


def slow_hosts(pool: Pool, work_s: Floats) -> list[Delay]:
    host_of = pool.run.profile.tasks.host
    ranks = np.bincount(host_of)
    if np.count_nonzero(ranks) < 2:
        return []
    # The lower median, and no host of one rank: a single slow rank says nothing about its host.
    medians = np.lexsort((work_s, host_of))[ranks.cumsum() - ranks + (ranks - 1) // 2]
    host = int(np.where(ranks > 1, work_s[medians], 0).argmax())
    task = int(medians[host])
    if ranks[host] < 2 or work_s[task] <= SLOWER_HOST * np.median(work_s[host_of != host]):
        return []
    return held_back(pool, Reason.SLOW_HOST, task, work_s)


def last_to_arrive(pool: Pool) -> list[Delay]:
    """Late ranks that only the sites show: each is late for another collective, so their totals are the same."""
    run, sync_point, found = pool.run, waits(pool.run.profile).sync_point, []
    for scope in (scope for scope in run.long_regions if scope.has_long_calls):
        chosen = scope.rows & (sync_point >= 0)
        waited_s = np.bincount(sync_point[chosen], pool.idle[chosen]) / run.ranks
        for at in largest(waited_s, MOST_SYNC_POINTS):
            if run.is_worth(waited_s[at], LEAST_WAIT_S) and (delay := _last_at(pool, scope, sync_point == at)):
                found.append(delay)
    return found


def _last_at(pool: Pool, scope: Scope, point: Mask) -> Delay | None:
    run, rows, here = pool.run, pool.run.profile.rows, scope.rows & point
    visits = Groups(run.task[here])
    members = run.task[here][visits.member]
    waited_s, left_s = visits.sum(row_waits(run.profile)[here]), visits.sum(pool.idle[here])
    last = int(waited_s.argmin())
    if waited_s[last] > waited_s.mean() / 3 or not left_s.any():
        return None
    waited = pool.idle * here * max(1 - left_s[last] / left_s.mean(), 0)
    # Members leave their own collectives together, so only other calls can have held this rank up.
    elsewhere = (waits(run.profile).sync_point < 0) | (rows.communicator != rows.communicator[here][0])
    held_s = run.by_task(rows.seconds * (elsewhere & (rows.thread == 0)))[members]
    if (
        not run.is_worth(run.mean(waited), LEAST_WAIT_S)
        or held_s[last] - held_s.mean() > waited.sum() / len(members) / 2
    ):
        return None
    spent_s = np.full(run.ranks, np.nan)
    spent_s[members] = waited_s.max() - waited_s
    task = int(members[last])
    return Delay(Reason.WORK_BEFORE_CALL, scope.number, task, spent_s, pool.take_rows(waited), run.mean(waited))


def joined(by_totals: list[Delay], by_sites: list[Delay]) -> list[Delay]:
    """A rank that both ways find late has one delay."""
    found = by_totals.copy()
    places = {(it.task, it.region): at for at, it in enumerate(found) if it.reason == Reason.WORK}
    for delay in by_sites:
        if (at := places.get((delay.task, delay.region))) is None:
            found.append(delay)
        else:
            found[at] = replace(
                found[at], waited=found[at].waited + delay.waited, seconds=found[at].seconds + delay.seconds
            )
    return found


def io_in_turns(pool: Pool, own_s: Floats) -> list[Delay]:
    """Each rank waits for just as long as all the others' file I/O takes. `own_s` is by entry."""
    run, found = pool.run, []
    for scope in run.long_regions if own_s.any() and run.is_worth(run.mean(pool.idle), LEAST_WAIT_S) else ():
        spent_s, waited = scope.by_task(own_s), pool.idle * scope.rows
        others_s, waited_s = float(spent_s.sum() - spent_s.mean()), run.mean(waited)
        fits = others_s / TURNS_TOLERANCE < waited_s < others_s * TURNS_TOLERANCE
        if fits and spent_s.min() > spent_s.mean() / 2 and run.is_worth(waited_s, LEAST_WAIT_S):
            task = int(spent_s.argmax())
            found.append(Delay(Reason.IO_IN_TURNS, scope.number, task, spent_s, pool.take_rows(waited), waited_s))
    return found
