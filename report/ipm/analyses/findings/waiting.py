"""Findings about the waiting for which no rank with more work is to blame."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ipm.analyses.account.polling_loops import MESSAGES
from ipm.analyses.account.run import Scope
from ipm.analyses.findings.advice import Topic, fitting
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.waits import waits
from ipm.base.text import format_number, named_ranks
from ipm.model.calls import Kind, Trait
from ipm.model.columns import Floats, Groups, Ints
from ipm.model.profile import MAIN, NONE

MOVING_IMBALANCE = FindingKind("moving_imbalance", "Moving imbalance", "ranks")
LATE_SENDER = FindingKind("late_sender", "Late sender", "calls")
LATE_RECEIVER = FindingKind("late_receiver", "Late receiver", "calls")
UNSEEN_WAIT = FindingKind("unseen_wait", "Waiting, cause unseen", "calls")
POLLING = FindingKind("polling", "Polling", "calls")
LEAST_UNTRACED_S = 0.05  # waiting that no rank's work explains is as likely to be noise
POLLS_PER_MESSAGE = 100


def untraced_waiting(job: Diagnosis) -> Iterator[Finding]:
    profile = job.profile
    waiting, is_wait = job.books.untraced, ~profile.rows_of_kind(Kind.POLL)
    # In an exchange a rank sends before it waits, so both sides wait only if they take turns at being late.
    is_exchange = profile.rows_of_kind(Kind.SENDRECV) | profile.rows_with(Trait.WAITS_FOR_ALL)
    in_exchanges_s = job.by_task(waiting * (is_wait & is_exchange))
    in_turns = (waits(profile).sync_point >= 0) | (is_exchange & (in_exchanges_s.min() > in_exchanges_s.mean() / 3))
    together, for_peers = is_wait & in_turns, is_wait & ~in_turns
    if finding := _one_after_another(job, waiting * for_peers, waiting * together):
        yield finding
        return
    yield from job.in_regions(waiting * together, _moving_imbalance)
    yield from job.in_regions(waiting * for_peers, _late_peer)


def _one_after_another(job: Diagnosis, for_peers: Floats, together: Floats) -> Finding | None:
    """In a pipeline, the less a rank waits for its turn, the longer it waits at the next collective."""
    if job.profile.job.absent or not job.is_worth(min(job.mean(for_peers), job.mean(together)), LEAST_UNTRACED_S):
        return None
    for_peers_s, together_s = job.by_task(for_peers), job.by_task(together)
    if (for_peers_s + together_s).std() >= for_peers_s.std() / 3:
        return None
    first, last = job.rank(for_peers_s.argmin()), job.rank(for_peers_s.argmax())
    region = next((it.number for it in job.long_regions if for_peers[it.rows].sum() > 0.9 * for_peers.sum()), MAIN)
    problem = (
        f"The ranks work one after another{job.phrase(region)}, from rank {first} to rank {last}: each waits for "
        f"its turn in {job.call_and_site(for_peers)}, and then for the rest in {job.call_and_site(together)}."
    )
    advice = "Send what the next rank needs before the rest of the work, or pass it on in smaller pieces."
    kind, advice = LATE_SENDER._replace(title="One after another"), fitting(job, Topic.MESSAGES, for_peers, advice)
    seconds = job.mean(for_peers + together)
    return job.finding(kind, problem, advice, seconds=seconds, rank=first, region=region, cost=for_peers)


def _moving_imbalance(job: Diagnosis, region: Scope, cost: Floats) -> Finding | None:
    if not job.is_worth(job.mean(cost), LEAST_UNTRACED_S):
        return None
    place = job.phrase(region.number)
    if job.profile.job.absent:
        return _out_of_sight(job, region, cost, f"Every recorded rank waits{place}, in {job.call_and_site(cost)}.")
    rows = job.profile.rows
    takes_part = job.by_task(rows.count * (region.rows & (rows.call == rows.call[job.main_row(cost)]))) > 0
    rank = job.rank(np.where(takes_part, job.by_task(cost), np.inf).argmin())
    problem = f"The ranks take turns at being late{place}: they wait in {job.call_and_site(cost)}, rank {rank} least."
    advice = "Check pinning, system noise and how the work of each step is shared; add regions to narrow it down."
    return replace(job.finding_of(MOVING_IMBALANCE, region, cost, problem, advice), rank=rank)


def _late_peer(job: Diagnosis, region: Scope, cost: Floats) -> Finding | None:
    profile, row = job.profile, job.main_row(cost)
    if row is None or not job.is_worth(job.mean(cost), LEAST_UNTRACED_S):
        return None
    chain, is_cycle = _chain(job, cost, int(profile.rows.rank[row]))
    waiter, peer, last = chain[0], [*chain, NONE][1], chain[-1]
    where = f"{job.phrase(region.number)}, in {job.call_and_site(cost)}"
    whom = "its peers" if peer == NONE else f"rank {peer}"
    if profile.job.absent and (peer == NONE or last in profile.job.absent):
        whom = whom if peer == NONE else "a rank that is not in this profile"
        return _out_of_sight(job, region, cost, f"Rank {waiter} waits for {whom}{where}.")
    problem = f"Rank {waiter} waits for {whom}{where}."
    if is_cycle:
        problem += f" {named_ranks(chain).capitalize()} wait for each other, so they work one after another."
    elif len(chain) > 2:
        problem += f" That rank waits in turn, and the chain ends at rank {last}."
    if profile.calls[profile.rows.call[row]].kind == Kind.SEND:
        kind, advice = LATE_RECEIVER, "Post receives earlier, or send with MPI_Isend and work meanwhile."
    else:
        kind, advice = LATE_SENDER, "Send earlier, or do the work that needs no message before waiting for one."
    finding = job.finding_of(kind, region, cost, problem, fitting(job, Topic.MESSAGES, cost, advice))
    return replace(finding, rank=peer if is_cycle else last)


def _chain(job: Diagnosis, cost: Floats, first: int) -> tuple[list[int], bool]:
    """The ranks from this one on, each waiting for the next, and whether the last waits for one of them."""
    ranks, waited_s = job.profile.tasks.rank.tolist(), job.by_task(cost).tolist()
    awaited, waited = (dict(zip(ranks, it, strict=True)) for it in (_awaited(job, cost).tolist(), waited_s))
    chain, rank = dict.fromkeys([first]), first
    while waited.get(rank, 0) > waited[first] / 10 and (rank := awaited[rank]) != NONE:
        if rank in chain:
            return list(chain), True
        chain[rank] = None
    return list(chain), False


def _awaited(job: Diagnosis, cost: Floats) -> Ints:
    """By rank: the peer of its longest wait or, where that names no source, the rank that sends to it most often."""
    profile, rows, awaited = job.profile, job.profile.rows, np.full(job.ranks, NONE)
    # What an absent rank sent is known only where it arrived.
    traffic = profile.received if profile.job.absent and len(profile.received) else profile.sent
    traffic = traffic.where((traffic.source != traffic.dest) & (traffic.source >= 0))
    traffic = traffic.where(profile.host_of(traffic.dest) != NONE)
    pairs = Groups(traffic.dest, traffic.source)
    commonest = pairs.member[Groups(traffic.dest[pairs.member]).argmax(pairs.sum(traffic.count))]
    awaited[profile.task_of(traffic.dest[commonest])] = traffic.source[commonest]
    longest = Groups(job.task).argmax(cost)
    names_source = (rows.peer >= 0) & (rows.peer != rows.rank) & ~profile.rows_of_kind(Kind.SENDRECV)
    longest = longest[names_source[longest]]
    awaited[job.task[longest]] = rows.peer[longest]
    return awaited


def _out_of_sight(job: Diagnosis, region: Scope, cost: Floats, problem: str) -> Finding:
    """Waiting whose cause may lie on an absent rank. Nothing is known of that rank, so none is blamed."""
    advice = "The cause may lie on a rank that the profile lacks; profile every rank to see it."
    return replace(job.finding_of(UNSEEN_WAIT, region, cost, problem, advice), rank=None)


def polling(job: Diagnosis) -> Iterator[Finding]:
    return job.in_regions(job.books.polling, _polling)


def _polling(job: Diagnosis, region: Scope, cost: Floats) -> Finding | None:
    profile, rows = job.profile, job.profile.rows
    if not job.is_worth(job.mean(cost)):
        return None
    rank, is_message = job.busiest_rank(cost), profile.rows_of_kind(*MESSAGES)
    counts = rows.count * (rows.rank == rank)
    each = counts[cost > 0].sum() / max(counts[region.rows & is_message].sum() or counts[is_message].sum(), 1)
    if each <= POLLS_PER_MESSAGE:
        return None
    place, seconds = job.phrase(region.number), job.mean(job.books.untraced[cost > 0])
    problem = f"Rank {rank} polls {format_number(each)} times per message{place}, in {job.call_and_site(cost)}."
    advice = fitting(job, Topic.MESSAGES, cost, "Work between polls, or see why the messages come late.")
    if seconds < job.mean(cost) / 2:
        advice = "That is only how it waits: mend the other finding, and it will poll less."
    return job.finding(POLLING, problem, advice, seconds=max(seconds, 0), rank=rank, region=region.number, cost=cost)
