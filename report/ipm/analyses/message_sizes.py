"""Calls by message size, and the latency and bandwidth that their least times imply."""

import math
from dataclasses import dataclass

import numpy as np

from ipm.analyses.totals import totals
from ipm.model.calls import Kind, Trait
from ipm.model.columns import Floats, Groups, Ints, Mask, Table, ratio
from ipm.model.parts import CALC
from ipm.model.profile import MAIN, NO_RANK, NONE, SIZE_LOST, SIZE_ROUNDED, Profile, cached_per_profile

_SENDS = (Kind.SEND, Kind.SENDRECV)
_WITH_DATA = (*_SENDS, Kind.RECEIVE, Kind.POST, Kind.ALL_TO_ALL, Kind.ROOTED, Kind.COLLECTIVE, Kind.PUT, Kind.GET)
# The time of a message this small is latency on any network.
SMALL_BYTES = 1024
FEWEST_ROUNDS, MOST_PAIRS = 10, 64


@dataclass(frozen=True, eq=False)
class SizeDistribution(Table):
    """One entry for each call and class of sizes, summed over ranks."""

    call: Ints
    size: Ints  # the class runs from this power of two up to the next; 0 is a class of its own
    count: Ints
    bytes: Ints
    seconds: Floats


@dataclass(frozen=True)
class Fit:
    """Time = latency + size / bandwidth. A term that the sizes do not show is None."""

    latency_s: float | None
    bandwidth_mb_per_s: float | None


@dataclass(frozen=True, eq=False)
class TransferTimes(Table):
    """One entry for each class of sizes, smallest first."""

    size: Floats
    least_s: Floats
    mean_s: Floats

    @property
    def fit(self) -> Fit:
        return fit_transfers(self.size, self.least_s)


@cached_per_profile
def _size_classes(profile: Profile) -> Ints:
    """For each row, 0 for no bytes, else 1 + the whole part of its size's binary logarithm."""
    exponents: Ints = np.frexp(profile.rows.size)[1]
    return exponents


@cached_per_profile
def _messages(profile: Profile) -> Mask:
    rows = profile.rows
    empty_sends = profile.rows_of_kind(*_SENDS) & (rows.peer >= 0) & ~rows.unfinished
    has_size: Mask = ((rows.size > 0) | empty_sends) & (rows.peer != NO_RANK)
    return profile.rows_of_kind(*_WITH_DATA) & has_size & (rows.folded < SIZE_LOST) & (rows.count > 0)


def size_distribution(profile: Profile, region: int = MAIN) -> SizeDistribution:
    rows, classes = profile.rows, _size_classes(profile)
    sums = totals(profile, rows.call, classes, chosen=_messages(profile) & profile.rows_inside(region))
    sizes = 2 ** classes[sums.row].astype(np.int64) // 2
    return SizeDistribution(rows.call[sums.row], sizes, sums.count, sums.bytes, sums.seconds)


@cached_per_profile
def _transfers(profile: Profile) -> tuple[Mask, Mask]:
    """The rows of blocking transfers within nodes and between them. A nonblocking call's time is not its transfer's."""
    rows = profile.rows
    timed = _messages(profile) & profile.rows_of_kind(*_SENDS, Kind.RECEIVE) & ~profile.rows_with(Trait.NONBLOCKING)
    timed &= (rows.folded < SIZE_ROUNDED) & (rows.least_s > 0) & (rows.size > 0)
    timed &= rows.peer != rows.rank
    there = profile.host_of(rows.peer)
    within = there == profile.host_of(rows.rank)
    return timed & within, timed & ~within & (there != NONE)


def transfer_times(profile: Profile, region: int = MAIN, between_nodes: bool = False) -> TransferTimes:
    """The least time of each call, averaged over the calls: in a ping-pong, that is the one-way time."""
    rows = profile.rows
    chosen = np.flatnonzero(_transfers(profile)[between_nodes] & profile.rows_inside(region))
    classes = _size_classes(profile)[chosen]
    calls = Groups(classes, rows.call[chosen])
    quickest = calls.argmax(-rows.least_s[chosen])
    sizes = Groups(classes[quickest])
    return TransferTimes(
        size=sizes.sum(rows.size[chosen[quickest]]) / sizes.size(),
        least_s=sizes.sum(rows.least_s[chosen[quickest]]) / sizes.size(),
        mean_s=sizes.sum(calls.sum(rows.seconds[chosen])) / sizes.sum(calls.sum(rows.count[chosen])),
    )


def calls_to_no_rank(profile: Profile, region: int = MAIN) -> int:
    return int(profile.rows.count[(profile.rows.peer == NO_RANK) & profile.rows_inside(region)].sum())


def ping_pong_latency_s(profile: Profile, region: int = MAIN, between_nodes: bool = False) -> float | None:
    """The one-way time of small messages, if two ranks answer each other at once.

    Anywhere else a call may be far quicker than its message, since sends are buffered and messages may be there early.
    """
    rows, times = profile.rows, profile.times
    small = _transfers(profile)[between_nodes] & profile.rows_inside(region) & (rows.size <= SMALL_BYTES)
    small &= rows.count >= FEWEST_ROUNDS
    quickest: dict[Kind, dict[tuple[int, ...], float]] = {Kind.SEND: {}, Kind.RECEIVE: {}}
    for kind, found in quickest.items():
        chosen = rows.where(small & profile.rows_of_kind(kind))
        same = Groups(chosen.region, chosen.size, chosen.rank, chosen.peer)
        keys = (column[same.member].tolist() for column in (chosen.region, chosen.size, chosen.rank, chosen.peer))
        found.update(zip(zip(*keys, strict=True), same.min(chosen.least_s).tolist(), strict=True))
    if not quickest[Kind.RECEIVE]:
        return None
    calls = np.bincount(profile.time_of(rows.rank, rows.region), rows.count, len(times))
    between_calls_s = ratio(profile.without_nested(times.part_s[CALC]), calls)

    def round_trip_s(inner: int, size: int, rank: int, peer: int) -> float:
        """NaN unless even its quickest receive waited, and it did next to nothing else."""
        send_s, receive_s = (found.get((inner, size, rank, peer), math.nan) for found in quickest.values())
        entry = profile.time_of(np.array([rank]), np.array([inner]))[0]
        return send_s + receive_s if receive_s >= 2 * send_s and between_calls_s[entry] <= receive_s else math.nan

    for size in sorted({key[1] for key in quickest[Kind.RECEIVE]}):
        pairs = [key for key in quickest[Kind.RECEIVE] if key[1] == size and key[2] < key[3]][:MOST_PAIRS]
        both = [(round_trip_s(inner, size, a, b), round_trip_s(inner, size, b, a)) for inner, _, a, b in pairs]
        if one_way_s := [(one + other) / 4 for one, other in both if one / 2 <= other <= 2 * one]:
            return float(np.median(one_way_s))
    return None


def fit_transfers(size: Floats, seconds: Floats) -> Fit:
    """Least squares on relative errors, so that small and large messages count alike. Sizes ascend."""
    if len(size) >= 2 and size[-1] >= 4 * size[0]:
        per_byte_s, latency_s = map(float, np.polyfit(size, seconds, 1, w=1 / seconds))
        if per_byte_s * size[-1] >= abs(latency_s):
            if latency_s < 0:
                per_byte_s = float(np.median(seconds / size))
            shows_latency = latency_s >= per_byte_s * size[0]
            return Fit(latency_s if shows_latency else None, 1e-6 / per_byte_s)
    small = seconds[size <= SMALL_BYTES]
    return Fit(float(np.median(small)) if len(small) else None, None)
