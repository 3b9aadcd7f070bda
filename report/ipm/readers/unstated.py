"""The rules for what a terse profile or a log of IPM 2 does not state, or states wrongly.

Where a rule takes Any, the full reader passes columns, and the reader of a job's totals passes numbers.
"""

import dataclasses
from collections.abc import Container, Iterator, Mapping
from typing import Any

import numpy as np

from ipm.model.calls import Call, Kind
from ipm.model.columns import Floats, Mask
from ipm.model.parts import CALC, MPI
from ipm.model.profile import NONE, Profile, Rows, Times, Traffic
from ipm.readers.xml.stream import Element
from ipm.readers.xml.to_columns import number, whole_number

# IPM 2 counts a receive's bytes a second time in the call that completes it.
REPEAT_BYTES_IN_IPM2 = (Kind.WAIT, Kind.POLL)
_SENDING = (Kind.SEND, Kind.SENDRECV, Kind.PUT)
_RECEIVING = (Kind.RECEIVE, Kind.POST)


def states_parts(perf: Container[str]) -> bool:
    return f"{CALC}_s" in perf


def may_lack_rows(perf: Container[str], children: Container[str]) -> bool:
    """Whether a task's <func> totals may count calls that are in no <hent>."""
    return not states_parts(perf) or "hash" not in children


def func_totals(region: Element) -> Iterator[tuple[str, int, int, float]]:
    """Each call's name, count, bytes and seconds in a region and those nested in it."""
    for func in region.iterchildren("func"):
        count, size = whole_number("count", func.get("count", "0")), whole_number("bytes", func.get("bytes", "0"))
        yield func.get("name", ""), count, size, number("the time of a <func>", func.text or 0, float)


def unlisted_calls(count: Any, total_bytes: Any, seconds: Any) -> tuple[Any, Any, Any]:
    """Given what a <func> has more than its rows: whether they lack calls, and the bytes and seconds of those."""
    return count > 0, _at_least_zero(total_bytes), _at_least_zero(seconds)


def _at_least_zero(amount: Any) -> Any:
    return amount.clip(0) if isinstance(amount, np.ndarray) else max(amount, 0)


def parts_from_calls(wall_s: Any, call_s: Mapping[str, Any], has_calls: Any, mtime: Any) -> dict[str, Any]:
    """`call_s` is the main thread's time in the calls of each part. A log that lists no calls has only its mtime."""
    part_s = {**call_s, MPI: np.where(has_calls, call_s[MPI], mtime)}
    rest_s = wall_s
    for part, seconds in part_s.items():
        if part != CALC:
            rest_s = rest_s - seconds
    return part_s | {CALC: _at_least_zero(rest_s)}


def mend_ipm2_rows(rows: Rows, calls: list[Call], ranks: int) -> None:
    """Drops the bytes that IPM 2 counts twice, and the peer 0 that it writes where it knows of none."""

    def of_kind(*kinds: Kind) -> Mask:
        return np.array([call.kind in kinds for call in calls], np.bool_)[rows.call]

    moves_nothing = of_kind(*REPEAT_BYTES_IN_IPM2)
    rows.size[moves_nothing] = rows.bytes[moves_nothing] = 0
    has_peer = of_kind(*_SENDING, Kind.GET, Kind.ROOTED) | (of_kind(*_RECEIVING) & ((rows.size > 0) | (rows.peer > 0)))
    rows.peer[~has_peer | (rows.peer < 0) | (rows.peer >= ranks)] = NONE


def with_derived(profile: Profile, without_traffic: list[int]) -> Profile:
    """Fills in the parts and the traffic of the ranks that state none."""
    times = _with_parts(profile) if np.isnan(profile.times.part_s[CALC]).any() else profile.times
    sent = _with_send_rows(profile, without_traffic) if without_traffic else profile.sent
    return dataclasses.replace(profile, times=times, sent=sent)


def _with_parts(profile: Profile) -> Times:
    rows, times = profile.rows, profile.times
    entry = profile.time_of(rows.rank, rows.region)
    seconds = np.where(rows.thread == 0, rows.seconds, 0)

    def spent_in(part: str) -> Floats:
        own = np.bincount(entry, np.where(profile.rows_in_part(part), seconds, 0), len(times))
        return profile.with_nested(own.astype(np.float64))

    has_calls = np.bincount(rows.rank, minlength=profile.job.ranks)[times.rank] > 0
    call_s = {part: spent_in(part) for part in profile.parts if part != CALC}
    derived = parts_from_calls(times.wall_s, call_s, has_calls, mtime=times.part_s[MPI])
    unstated = np.isnan(times.part_s[CALC])
    part_s = {part: np.where(unstated, derived[part], stated) for part, stated in times.part_s.items()}
    return dataclasses.replace(times, part_s=part_s)


def _with_send_rows(profile: Profile, ranks: list[int]) -> Traffic:
    rows = profile.rows
    lacking = np.zeros(profile.job.ranks, np.bool_)
    lacking[ranks] = True
    sends = profile.rows_of_kind(*_SENDING) & lacking[rows.rank] & (rows.peer >= 0)
    columns = (rows.region, rows.rank, rows.peer, rows.count, rows.bytes)
    stated = vars(profile.sent).values()
    return Traffic(*(np.concatenate((old, new[sends])) for old, new in zip(stated, columns, strict=True)))
