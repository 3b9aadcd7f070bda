"""Which messages a row's time went into. A Wait has no bytes of its own, yet most transfers happen inside it."""

from typing import NamedTuple

import numpy as np

from ipm.model.calls import Kind, Trait
from ipm.model.columns import Floats, Ints, Mask
from ipm.model.profile import Profile, cached_per_profile

PROC_NULL = -2


class Payloads(NamedTuple):
    message_bytes: Floats  # for each of `profile.rows`, the size of one message
    call_bytes: Floats  # and what one call moves


def has_peer(profile: Profile) -> Mask:
    """A Sendrecv shows the peer of its send, so at the edge of a grid it shows none and still receives."""
    return np.where(profile.rows.peer == PROC_NULL, profile.rows_of_kind(Kind.SENDRECV), True)


@cached_per_profile
def row_entries(profile: Profile) -> Ints:
    """Each row's position in `profile.times`."""
    return profile.time_of(profile.rows.rank, profile.rows.region).astype(np.int32)


@cached_per_profile
def payloads(profile: Profile) -> Payloads:
    """A row's own size; for calls that start or complete requests, a share of the region's nonblocking messages."""
    rows = profile.rows
    size = rows.size.astype(np.float64)
    if (only_receives := (rows.peer == PROC_NULL) & has_peer(profile)).any():
        size[only_receives] = _mean_received(profile)[row_entries(profile)[only_receives]]
    driving = profile.rows_with(Trait.DRIVES_TRANSFERS)
    if not driving.any():
        return Payloads(size, size)
    entry = row_entries(profile)[driving]
    messages, moved = _in_flight(profile)
    calls = np.bincount(entry, rows.count[driving], len(profile.times))
    message_bytes, call_bytes = size, size.copy()
    message_bytes[driving] = moved[entry] / np.maximum(messages[entry], 1)
    call_bytes[driving] = moved[entry] / np.maximum(calls[entry], 1)
    return Payloads(message_bytes, call_bytes)


def _mean_received(profile: Profile) -> Floats:
    """The size of a message that arrived, for each of `profile.times`."""
    received, entries = profile.received, len(profile.times)
    entry = profile.time_of(received.dest, received.region)
    messages = np.bincount(entry, received.count, entries)
    return np.asarray(np.bincount(entry, received.bytes, entries) / np.maximum(messages, 1), np.float64)


def _in_flight(profile: Profile) -> tuple[Floats, Floats]:
    """Nonblocking messages and their bytes, for each of `profile.times`."""
    rows, times = profile.rows, profile.times
    real = (rows.peer != PROC_NULL) & ~rows.unfinished
    is_nonblocking = profile.rows_with(Trait.NONBLOCKING) & ~profile.rows_of_kind(Kind.CREATE)
    is_nonblocking |= profile.rows_with(Trait.STARTS_PERSISTENT) & (rows.bytes > 0)  # of collectives
    started = real & (is_nonblocking | profile.rows_of_kind(Kind.PUT, Kind.GET))
    listed = real & profile.rows_of_kind(Kind.SEND, Kind.SENDRECV, Kind.PUT)
    entry, sender = row_entries(profile), profile.time_of(profile.sent.source, profile.sent.region)

    def total(of_rows: Ints, of_traffic: Ints) -> Floats:
        # Traffic that no send row accounts for is from persistent requests, and about as much comes back.
        in_rows, nonblocking = (np.bincount(entry[it], of_rows[it], len(times)) for it in (listed, started))
        unlisted = np.bincount(sender, of_traffic, len(times)) - in_rows
        return np.asarray(nonblocking + 2 * unlisted.clip(0), np.float64)

    messages, moved = total(rows.count, profile.sent.count), total(rows.bytes, profile.sent.bytes)
    posted_elsewhere, task = messages == 0, profile.task_of(times.rank)
    for column in (messages, moved):
        column[posted_elsewhere] = np.bincount(task, column)[task][posted_elsewhere]
    return messages, moved
