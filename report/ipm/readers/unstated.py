"""The rules for what a terse profile or a log of IPM 2 does not state, or states wrongly."""

import dataclasses
from collections.abc import Container, Mapping
from functools import reduce

import numpy as np

from ipm.model.calls import Call, Kind
from ipm.model.columns import Floats, Ints, Mask
from ipm.model.parts import CALC, MPI
from ipm.model.profile import NONE, Profile, Rows, Times, Traffic

# IPM 2 counts a receive's bytes a second time in the call that completes it.
_REPEAT_BYTES_IN_IPM2 = (Kind.WAIT, Kind.POLL)
_SENDING = (Kind.SEND, Kind.SENDRECV, Kind.PUT)
_RECEIVING = (Kind.RECEIVE, Kind.POST)


def states_parts(perf: Container[str]) -> bool:
    return f"{CALC}_s" in perf


def may_lack_rows(perf: Container[str], children: Container[str]) -> bool:
    """Whether a task's <func> totals may count calls that are in no <hent>."""
    return not states_parts(perf) or "hash" not in children


def mend_ipm2_outside(outside: dict[str, str], whole: Mapping[str, str]) -> dict[str, str]:
    """For ipm_noregion, IPM 2.0.0 subtracts the named regions' times from zero, and not from the whole run's."""
    negative = [name for name in ("wtime", "utime", "stime", "mtime") if float(outside.get(name, 0)) < 0]
    return outside | {name: str(max(float(outside[name]) + float(whole.get(name, 0)), 0)) for name in negative}


def mend_ipm2_rows(rows: Rows, calls: list[Call], ranks: int) -> Rows:
    """Drops the bytes that IPM 2 counts twice, and the peer 0 that it writes where it knows of none."""

    def of_kind(*kinds: Kind) -> Mask:
        return np.array([call.kind in kinds for call in calls], np.bool_)[rows.call]

    moves_nothing = of_kind(*_REPEAT_BYTES_IN_IPM2)
    rows = dataclasses.replace(rows, size=_with(rows.size, moves_nothing, 0), bytes=_with(rows.bytes, moves_nothing, 0))
    has_peer = of_kind(*_SENDING, Kind.GET, Kind.ROOTED) | (of_kind(*_RECEIVING) & ((rows.size > 0) | (rows.peer > 0)))
    return dataclasses.replace(rows, peer=_with(rows.peer, ~has_peer | (rows.peer < 0) | (rows.peer >= ranks), NONE))


def _with(column: Ints, chosen: Mask, value: int) -> Ints:
    """In place where that is possible, since a copy of a large job's column is large."""
    column = np.require(column, requirements="W")
    column[chosen] = value
    return column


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

    has_calls = np.bincount(profile.task_of(rows.rank), minlength=len(profile.tasks))[profile.task_of(times.rank)] > 0
    call_s = {part: spent_in(part) for part in profile.parts if part != CALC}
    call_s[MPI] = np.where(has_calls, call_s[MPI], times.part_s[MPI])  # A log that lists no calls has only its mtime.
    derived = call_s | {CALC: reduce(np.subtract, call_s.values(), times.wall_s).clip(0)}
    unstated = np.isnan(times.part_s[CALC])
    part_s = {part: np.where(unstated, derived[part], stated) for part, stated in times.part_s.items()}
    return dataclasses.replace(times, part_s=part_s)


def _with_send_rows(profile: Profile, ranks: list[int]) -> Traffic:
    rows = profile.rows
    lacking = np.isin(profile.tasks.rank, ranks)
    sends = profile.rows_of_kind(*_SENDING) & lacking[profile.task_of(rows.rank)] & (rows.peer >= 0)
    columns = (rows.region, rows.rank, rows.peer, rows.count, rows.bytes)
    stated = vars(profile.sent).values()
    return Traffic(*(np.concatenate((old, new[sends])) for old, new in zip(stated, columns, strict=True)))
