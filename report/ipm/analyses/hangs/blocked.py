"""For each rank that is inside a call, the ranks that must act before it can return."""

from collections import Counter, defaultdict
from itertools import chain
from typing import NamedTuple

import numpy as np

from ipm.model.calls import Call, Kind, Trait
from ipm.model.columns import Groups
from ipm.model.profile import NONE, Calling, Profile, Traffic

RECEIVING = (Kind.RECEIVE, Kind.SENDRECV)
SENDING = (Kind.SEND, Kind.SENDRECV)
COLLECTIVES = (Kind.BARRIER, Kind.ALL_TO_ALL, Kind.ROOTED, Kind.COLLECTIVE)


class Blocked(NamedTuple):
    call: Calling
    # Empty where no particular rank is known. The ranks in one collective share one set, which is hashed only once.
    on: frozenset[int]
    certain: bool  # False where data may be on its way, or `on` is inferred from earlier messages
    any_source: bool = False


def is_collective(call: Calling) -> bool:
    return call.comm_size > 0 or Trait.FINALIZES in call.call.traits or call.call.kind in COLLECTIVES


def current_calls(profile: Profile) -> dict[int, Calling]:
    """One call per rank: that of its first thread that is in one."""
    return {call.rank: call for call in sorted(profile.calling, key=lambda call: (call.rank, -call.thread))}


class Messages:
    """What the traffic and the posted receives say about each pair of ranks."""

    def __init__(self, profile: Profile) -> None:
        self.calls = current_calls(profile)
        self.sent, self.received = _by_dest(profile.sent), _by_dest(profile.received)
        self.posted: defaultdict[int, Counter[int]] = defaultdict(Counter)
        rows = profile.rows.where(profile.rows.pending & profile.rows_of_kind(Kind.POST))
        for rank, source, count in zip(rows.rank.tolist(), rows.peer.tolist(), rows.count.tolist(), strict=True):
            self.posted[rank][source] += count

    def unreceived(self, source: int, dest: int) -> int:
        """Messages that were sent, or are being sent, and that `dest` has not taken."""
        call = self.calls.get(source)
        under_way = call is not None and call.call.kind in SENDING and call.peer == dest
        return self.sent[dest][source] - self.received[dest][source] + int(under_way)

    def expects(self, dest: int, source: int) -> bool:
        call = self.calls.get(dest)
        if call and call.call.kind in RECEIVING:
            # A Sendrecv's source is not recorded, so it may be any rank.
            hides_source = call.call.kind == Kind.SENDRECV and Trait.NONBLOCKING not in call.call.traits
            if hides_source or call.peer in (source, NONE):
                return True
        return self.posted[dest][source] + self.posted[dest][NONE] > 0


def _by_dest(traffic: Traffic) -> defaultdict[int, Counter[int]]:
    pairs = Groups(traffic.dest, traffic.source)
    columns = (traffic.dest[pairs.member], traffic.source[pairs.member], pairs.sum(traffic.count))
    counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for dest, source, count in zip(*(column.tolist() for column in columns), strict=True):
        counts[dest][source] = count
    return counts


def blocked_ranks(profile: Profile, messages: Messages) -> dict[int, Blocked]:
    blocked = {}
    collectives: defaultdict[tuple[Call, int, int, tuple[range, ...]], list[Calling]] = defaultdict(list)
    for rank, call in messages.calls.items():
        if is_collective(call):
            collectives[call.call, call.communicator, call.comm_size, call.members].append(call)
        elif call.call.kind in (*SENDING, *RECEIVING, Kind.WAIT) and Trait.NONBLOCKING not in call.call.traits:
            blocked[rank] = _point_to_point(call, messages)
    unexplained = [
        rank for rank, it in blocked.items() if it.call.call.kind == Kind.WAIT and not (it.on or it.any_source)
    ]
    behind = _behind_in_nonblocking(profile) if unexplained else {}
    blocked |= {rank: blocked[rank]._replace(on=behind[rank]) for rank in unexplained if rank in behind}
    for arrived in collectives.values():
        missing = _missing_from(arrived, profile)
        blocked |= {call.rank: Blocked(call, missing, certain=True) for call in arrived}
    return dict(sorted(blocked.items()))


def _point_to_point(call: Calling, messages: Messages) -> Blocked:
    rank, peer, kind = call.rank, call.peer, call.call.kind
    posted = messages.posted[rank]
    if kind == Kind.SENDRECV:  # Only its destination is recorded, though it is usually the receive that waits.
        silent = [source for source in messages.received[rank] if source >= 0 and messages.unreceived(source, rank) < 1]
        if not silent and peer >= 0:
            silent = [peer]
        return Blocked(call, frozenset(silent), certain=False)
    if kind == Kind.WAIT and Trait.MANY_REQUESTS in call.call.traits:
        silent = [source for source, n in posted.items() if source >= 0 and messages.unreceived(source, rank) < n]
        if silent:
            return Blocked(call, frozenset(silent), certain=Trait.WAITS_FOR_ALL in call.call.traits or len(silent) == 1)
    if peer < 0:
        return Blocked(call, frozenset(), False, any_source=peer == NONE and (kind == Kind.RECEIVE or posted[NONE] > 0))
    if kind == Kind.RECEIVE or (kind == Kind.WAIT and posted[peer]):
        return Blocked(call, frozenset([peer]), certain=messages.unreceived(peer, rank) < 1)
    return Blocked(call, frozenset([peer]), certain=not messages.expects(peer, rank))


def _behind_in_nonblocking(profile: Profile) -> dict[int, frozenset[int]]:
    """For each rank, those that have started fewer nonblocking collectives on one of its communicators."""
    found: dict[int, frozenset[int]] = {}
    rows = profile.rows
    rows = rows.where(profile.rows_with(Trait.NONBLOCKING) & (rows.comm_size > 1) & (rows.communicator != NONE))
    visits, started = Groups(rows.communicator, rows.rank), defaultdict[int, Counter[int]](Counter)
    for at, count in zip(visits.member.tolist(), visits.sum(rows.count).tolist(), strict=True):
        started[int(rows.communicator[at])][int(rows.rank[at])] = count
    for number, counts in started.items():
        most, members = max(counts.values()), chain(*profile.communicators[number].members)
        if behind := frozenset(rank for rank in members if counts[rank] < most and rank not in profile.job.absent):
            found |= {rank: behind for rank, count in counts.items() if count == most}
    return found


def _missing_from(arrived: list[Calling], profile: Profile) -> frozenset[int]:
    """The members that are not in this collective and have not already left it. An absent one may well be in it."""
    first, rows, ranks = arrived[0], profile.rows, profile.tasks.rank
    finalizes = Trait.FINALIZES in first.call.traits
    is_missing = np.full(len(ranks), not first.members and (finalizes or first.comm_size == profile.job.ranks))
    for run in first.members:
        within = slice(*ranks.searchsorted([run.start, run.stop]))
        is_missing[within] |= (ranks[within] - run.start) % min(run.step, profile.job.ranks) == 0
    there = profile.task_of(np.array([call.rank for call in arrived]))
    is_missing[there] = False
    if not finalizes:
        same = (rows.call == profile.calls.index(first.call)) & (rows.comm_size == first.comm_size) & ~rows.unfinished
        same &= rows.communicator == first.communicator
        completed = np.bincount(profile.task_of(rows.rank[same]), rows.count[same], len(ranks))
        is_missing &= completed <= completed[there].min()
    return frozenset(ranks[is_missing].tolist())
