"""Findings about ranks that wait for each other."""

import numpy as np

from ipm.analyses.findings.delay import settled_delay
from ipm.analyses.findings.finding import Finding
from ipm.analyses.findings.unexplained import LEAST_WAIT_S, Scope
from ipm.analyses.waits import row_waits, waits
from ipm.base.text import counted, format_ranks, format_seconds
from ipm.model.calls import Kind
from ipm.model.columns import Floats, Groups
from ipm.model.parts import IO

LATE = 1.1  # times the mean CALC
LEAST_UNEXPLAINED_S = 0.05  # waiting that no rank's work explains is as likely to be noise


def late_rank(scope: Scope) -> Finding | None:
    ledger = scope.ledger
    calc_s = scope.by_task(ledger.calc_s)
    task, mean_s = int(calc_s.argmax()), float(calc_s.mean())
    excess_s = float(calc_s[task]) - mean_s
    if calc_s[task] <= LATE * mean_s or not (delay := settled_delay(scope, task, excess_s)):
        return None
    ledger.calc_s[scope.times] = 0
    ledger.blamed_s += calc_s - calc_s.min()
    rank = int(scope.profile.tasks.rank[task])
    problem = (
        f"Rank {rank} is late{scope.phrase}: it computes for {format_seconds(calc_s[task])} against a mean of "
        f"{format_seconds(mean_s)}{_nearly_as_late(scope, calc_s)}, and the others wait in "
        f"{ledger.call_and_site(delay.claim)}."
    )
    advice = f"Move work off rank {rank}; the call that they wait in is not slow."
    tasks = scope.profile.tasks
    if (queued_s := float(tasks.queued_s[task])) * calc_s[task] > excess_s * tasks.wall_s[task]:
        advice += f" But first give it a core of its own: it waited {format_seconds(queued_s)} for one."
    return ledger.finding("late_rank", scope.region, rank, delay.seconds, delay.claim, problem, advice)


def _nearly_as_late(scope: Scope, calc_s: Floats) -> str:
    close = calc_s > 0.8 * calc_s.max() + 0.2 * calc_s.mean()
    close[calc_s.argmax()] = False
    ranks = scope.profile.tasks.rank[close].tolist()
    return f" ({counted(len(ranks), 'other rank')} nearly as long: {format_ranks(ranks, 4)})" if ranks else ""


def last_to_arrive(scope: Scope) -> list[Finding]:
    """Late ranks that only the sites show: each is late for another collective, so their CALC is the same."""
    ledger, meeting = scope.ledger, waits(scope.profile).meeting
    chosen = scope.rows & (meeting >= 0)
    waited_s = np.bincount(meeting[chosen], ledger.waiting[chosen]) / ledger.ranks
    long_ones = (at for at in np.argsort(-waited_s)[:20] if ledger.is_worth(waited_s[at], LEAST_WAIT_S))
    return [finding for at in long_ones if (finding := _last_at(scope, int(at)))]


def _last_at(scope: Scope, at: int) -> Finding | None:
    ledger, profile = scope.ledger, scope.profile
    meeting = waits(profile).meeting
    here = scope.rows & (meeting == at)
    visits = Groups(ledger.task[here])
    waited_s, left_s = visits.sum(row_waits(profile)[here]), visits.sum(ledger.waiting[here])
    task = int(ledger.task[here][visits.member[waited_s.argmin()]])
    if waited_s.min() > waited_s.mean() / 3 or not left_s.any():
        return None
    claim = ledger.claim(waiting=here)
    claim.waiting *= max(1 - left_s[waited_s.argmin()] / left_s.mean(), 0)
    stake_s = ledger.mean(claim.seconds)
    # A rank that other messages or I/O held up is no cause.
    held_s = np.bincount(ledger.task, profile.rows.seconds * (meeting < 0) * (profile.rows.thread == 0), ledger.ranks)
    if not ledger.is_worth(stake_s, LEAST_WAIT_S) or held_s[task] - held_s.mean() > stake_s / 2:
        return None
    rank = int(profile.tasks.rank[task])
    problem = f"Rank {rank} is late{scope.phrase}: the others wait for it in {ledger.call_and_site(claim)}."
    advice = f"Move the work before that call off rank {rank}; the call itself is not slow."
    return scope.report("late_rank", claim, problem, advice, rank)


def moving_imbalance(scope: Scope) -> Finding | None:
    ledger = scope.ledger
    claim = ledger.claim(waiting=scope.rows & waits(scope.profile).moving)
    if not ledger.is_worth(ledger.mean(claim.seconds), LEAST_UNEXPLAINED_S):
        return None
    waited_s = np.bincount(scope.profile.rows.rank, claim.seconds)
    rank = int(np.where(waited_s > 0, waited_s, np.inf).argmin())
    problem = (
        f"The ranks take turns at being late{scope.phrase}: every one waits in {ledger.call_and_site(claim)}, "
        f"rank {rank} least."
    )
    advice = "Check pinning, system noise and how the work of each step is shared; add regions to narrow it down."
    return scope.report("moving_imbalance", claim, problem, advice, rank)


def late_sender(scope: Scope) -> Finding | None:
    ledger, profile = scope.ledger, scope.profile
    claim = ledger.claim(waiting=scope.rows & (waits(profile).meeting < 0) & ~profile.rows_in_part(IO))
    if not ledger.is_worth(ledger.mean(claim.seconds), LEAST_UNEXPLAINED_S):
        return None
    row = ledger.main_row(claim)
    assert row is not None
    waiter, peer = int(profile.rows.rank[row]), _awaited_rank(scope, row)
    whom = "its peers" if peer is None else f"rank {peer}"
    problem = f"Rank {waiter} waits for {whom}{scope.phrase}, in {ledger.call_and_site(claim)}."
    if profile.calls[profile.rows.call[row]].kind == Kind.SEND:
        kind, advice = "late_receiver", "Post receives earlier, or send with MPI_Isend and work meanwhile."
    else:
        kind = "late_sender"
        advice = f"Look at what keeps {whom} from sending; send earlier, or post the receive first and work meanwhile."
    return scope.report(kind, claim, problem, advice, waiter if peer is None else peer)


def _awaited_rank(scope: Scope, row: int) -> int | None:
    """A row's peer; for a Wait, or a call whose peer is not its source, the rank that sends to it most often."""
    profile = scope.profile
    rank, peer = profile.rows.rank[row], int(profile.rows.peer[row])
    if 0 <= peer != rank and profile.calls[profile.rows.call[row]].kind != Kind.SENDRECV:
        return peer
    sent = profile.sent
    incoming = (sent.dest == rank) & (sent.source != rank)
    if incoming.any():
        return int(np.bincount(sent.source[incoming], sent.count[incoming]).argmax())
    return None
