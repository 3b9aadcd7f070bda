"""Brings the logs of IPM 2 and earlier, and profiles that state no more than those do, to format 1's meanings."""

import dataclasses

import numpy as np

from ipm.model.calls import Call, Kind
from ipm.model.columns import Floats, Mask
from ipm.model.parts import CALC, MPI
from ipm.model.profile import NONE, Profile, Rows, Times, Traffic
from ipm.readers.unstated import REPEAT_BYTES_IN_IPM2, parts_from_calls

_SENDING = (Kind.SEND, Kind.SENDRECV, Kind.PUT)
_RECEIVING = (Kind.RECEIVE, Kind.POST)


def mend_rows(rows: Rows, calls: list[Call], ranks: int) -> None:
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
