"""Findings about ranks that wait for each other."""

import numpy as np

from ipm.analyses.findings.delay import explained_delay
from ipm.analyses.findings.extra_work import extra_work
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.findings.unexplained import LEAST_WAIT_S, Cost, RegionDiagnosis
from ipm.analyses.waits import row_waits, waits
from ipm.base.text import counted, format_ranks, format_seconds
from ipm.model.calls import Kind
from ipm.model.columns import Floats, Groups
from ipm.model.parts import IO

LATE_RANK = FindingKind("late_rank", "Late rank", "ranks")
TRACED_LATE_RANK = LATE_RANK._replace(evidence="functions")
MOVING_IMBALANCE = FindingKind("moving_imbalance", "Moving imbalance", "ranks")
LATE_SENDER = FindingKind("late_sender", "Late sender", "calls")
LATE_RECEIVER = FindingKind("late_receiver", "Late receiver", "calls")
UNSEEN_WAIT = FindingKind("unseen_wait", "Waiting, cause unseen", "calls")
LATE = 1.1  # times the mean CALC
LEAST_UNEXPLAINED_S = 0.05  # waiting that no rank's work explains is as likely to be noise


def late_rank(region: RegionDiagnosis) -> Finding | None:
    job = region.job
    calc_s = region.by_task(job.calc_s)
    task, mean_s = int(calc_s.argmax()), float(calc_s.mean())
    excess_s = float(calc_s[task]) - mean_s
    if calc_s[task] <= LATE * mean_s or not (delay := explained_delay(region, task, excess_s)):
        return None
    job.calc_s[region.times] = 0
    job.blamed_s += calc_s - calc_s.min()
    rank = int(region.profile.tasks.rank[task])
    traced = extra_work(region, rank, excess_s)
    problem = (
        f"Rank {rank} is late{region.phrase}: it computes for {format_seconds(calc_s[task])} against a mean of "
        f"{format_seconds(mean_s)}{_nearly_as_late(region, calc_s)}, and the others wait in "
        f"{job.call_and_site(delay.cost)}.{traced}"
    )
    advice = f"Move work off rank {rank}; the call that they wait in is not slow.{_doubt(region)}"
    tasks = region.profile.tasks
    if (queued_s := float(tasks.queued_s[task])) * calc_s[task] > excess_s * tasks.wall_s[task]:
        advice += f" But first give it a core of its own: it waited {format_seconds(queued_s)} for one."
    return region.finding(TRACED_LATE_RANK if traced else LATE_RANK, rank, delay.seconds, delay.cost, problem, advice)


def _doubt(region: RegionDiagnosis) -> str:
    return " A rank that the profile lacks may be later still." if region.profile.job.absent else ""


def _nearly_as_late(region: RegionDiagnosis, calc_s: Floats) -> str:
    close = calc_s > 0.8 * calc_s.max() + 0.2 * calc_s.mean()
    close[calc_s.argmax()] = False
    ranks = region.profile.tasks.rank[close].tolist()
    return f" ({counted(len(ranks), 'other rank')} nearly as long: {format_ranks(ranks, 4)})" if ranks else ""


def last_to_arrive(region: RegionDiagnosis) -> list[Finding]:
    """Late ranks that only the sites show: each is late for another collective, so their CALC is the same."""
    job, sync_point = region.job, waits(region.profile).sync_point
    chosen = region.rows & (sync_point >= 0)
    waited_s = np.bincount(sync_point[chosen], job.waiting[chosen]) / job.ranks
    long_ones = (at for at in np.argsort(-waited_s)[:20] if job.is_worth(waited_s[at], LEAST_WAIT_S))
    return [finding for at in long_ones if (finding := _last_at(region, int(at)))]


def _last_at(region: RegionDiagnosis, at: int) -> Finding | None:
    job, profile = region.job, region.profile
    sync_point = waits(profile).sync_point
    here = region.rows & (sync_point == at)
    visits = Groups(job.task[here])
    waited_s, left_s = visits.sum(row_waits(profile)[here]), visits.sum(job.waiting[here])
    task = int(job.task[here][visits.member[waited_s.argmin()]])
    if waited_s.min() > waited_s.mean() / 3 or not left_s.any():
        return None
    cost = job.unexplained(waiting=here)
    cost.waiting *= max(1 - left_s[waited_s.argmin()] / left_s.mean(), 0)
    stake_s = cost.mean_s
    # A rank that other messages or I/O held up is no cause.
    other_s = np.where((sync_point < 0) & (profile.rows.thread == 0), profile.rows.seconds, 0)
    held_s = np.bincount(job.task, other_s, job.ranks)
    if not job.is_worth(stake_s, LEAST_WAIT_S) or held_s[task] - held_s.mean() > stake_s / 2:
        return None
    rank = int(profile.tasks.rank[task])
    problem = f"Rank {rank} is late{region.phrase}: the others wait for it in {job.call_and_site(cost)}."
    traced = extra_work(region, rank, stake_s)
    advice = f"Move the work before that call off rank {rank}; the call itself is not slow.{_doubt(region)}"
    return region.report(TRACED_LATE_RANK if traced else LATE_RANK, cost, problem + traced, advice, rank)


def moving_imbalance(region: RegionDiagnosis) -> Finding | None:
    job = region.job
    cost = job.unexplained(waiting=region.rows & waits(region.profile).all_wait)
    if not job.is_worth(cost.mean_s, LEAST_UNEXPLAINED_S):
        return None
    if region.profile.job.absent:
        return _out_of_sight(region, cost, f"Every recorded rank waits{region.phrase}, in {job.call_and_site(cost)}.")
    waited_s = np.bincount(job.task, cost.seconds)
    rank = int(region.profile.tasks.rank[np.where(waited_s > 0, waited_s, np.inf).argmin()])
    problem = (
        f"The ranks take turns at being late{region.phrase}: every one waits in {job.call_and_site(cost)}, "
        f"rank {rank} least."
    )
    advice = "Check pinning, system noise and how the work of each step is shared; add regions to narrow it down."
    return region.report(MOVING_IMBALANCE, cost, problem, advice, rank)


def late_sender(region: RegionDiagnosis) -> Finding | None:
    job, profile = region.job, region.profile
    cost = job.unexplained(waiting=region.rows & (waits(profile).sync_point < 0) & ~profile.rows_in_part(IO))
    if not job.is_worth(cost.mean_s, LEAST_UNEXPLAINED_S):
        return None
    row = job.main_row(cost)
    assert row is not None
    waiter, peer = int(profile.rows.rank[row]), _awaited_rank(region, row)
    if profile.job.absent and (peer is None or peer in profile.job.absent):
        whom = "its peers" if peer is None else "a rank that is not in this profile"
        return _out_of_sight(
            region, cost, f"Rank {waiter} waits for {whom}{region.phrase}, in {job.call_and_site(cost)}."
        )
    whom = "its peers" if peer is None else f"rank {peer}"
    problem = f"Rank {waiter} waits for {whom}{region.phrase}, in {job.call_and_site(cost)}."
    if profile.calls[profile.rows.call[row]].kind == Kind.SEND:
        kind, advice = LATE_RECEIVER, "Post receives earlier, or send with MPI_Isend and work meanwhile."
    else:
        kind = LATE_SENDER
        advice = f"Look at what keeps {whom} from sending; send earlier, or post the receive first and work meanwhile."
    return region.report(kind, cost, problem, advice, waiter if peer is None else peer)


def _out_of_sight(region: RegionDiagnosis, cost: Cost, problem: str) -> Finding:
    """Waiting whose cause may lie on an absent rank. Nothing is known of that rank, so none is blamed."""
    region.job.explain(cost)
    advice = "The cause may lie on a rank that the profile lacks; profile every rank to see it."
    return region.finding(UNSEEN_WAIT, None, cost.mean_s, cost, problem, advice)


def _awaited_rank(region: RegionDiagnosis, row: int) -> int | None:
    """A row's peer; for a Wait, or a call whose peer is not its source, the rank that sends to it most often."""
    profile = region.profile
    rank, peer = profile.rows.rank[row], int(profile.rows.peer[row])
    if 0 <= peer != rank and profile.calls[profile.rows.call[row]].kind != Kind.SENDRECV:
        return peer
    # What an absent rank sent is known only where it arrived.
    traffic = profile.received if profile.job.absent and len(profile.received) else profile.sent
    incoming = traffic.where((traffic.dest == rank) & (traffic.source != rank) & (traffic.source >= 0))
    if not len(incoming):
        return None
    sources = Groups(incoming.source)
    return int(incoming.source[sources.member[sources.sum(incoming.count).argmax()]])
