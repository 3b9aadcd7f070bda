"""Brings the logs of IPM 2 and earlier, and profiles that state no more than those do, to format 1's meanings."""

import dataclasses
from typing import Any

import numpy as np

from ipm.model.calls import IO_KINDS, Kind, kind_of
from ipm.model.columns import Floats, Mask
from ipm.model.profile import NONE, Profile, Rows, Times, Traffic

_SENDING = (Kind.SEND, Kind.SENDRECV, Kind.PUT)
_RECEIVING = (Kind.RECEIVE, Kind.POST)


def mend_rows(rows: Rows, calls: list[str], ranks: int) -> None:
    """IPM 2 books a receive's bytes on its Wait as well, and writes peer 0 where it knows of none."""

    def of_kind(*kinds: Kind) -> Mask:
        return np.array([kind_of(call) in kinds for call in calls], np.bool_)[rows.call]

    moves_nothing = of_kind(Kind.WAIT, Kind.POLL)
    rows.size[moves_nothing] = rows.bytes[moves_nothing] = 0
    has_peer = of_kind(*_SENDING, Kind.GET, Kind.ROOTED) | (of_kind(*_RECEIVING) & ((rows.size > 0) | (rows.peer > 0)))
    rows.peer[~has_peer | (rows.peer < 0) | (rows.peer >= ranks)] = NONE


def derive_missing(profile: Profile, without_traffic: list[int]) -> dict[str, Any]:
    """The tables to replace, where ranks state no CALC, MPI, IO and LBST, or no traffic."""
    derived: dict[str, Any] = {}
    if np.isnan(profile.times.calc_s).any():
        derived["times"] = _with_parts(profile)
    if without_traffic:
        derived["sent"] = _with_send_rows(profile, without_traffic)
    return derived


def _with_parts(profile: Profile) -> Times:
    rows, times = profile.rows, profile.times
    entry = profile.time_of(rows.rank, rows.region)
    seconds = np.where(rows.thread == 0, rows.seconds, 0)

    def spent_in(*kinds: Kind) -> Floats:
        own = np.bincount(entry, seconds * profile.rows_of_kind(*kinds), len(times))
        return profile.with_nested(own.astype(np.float64))

    lbst_s, io_s = spent_in(Kind.BARRIER), spent_in(*IO_KINDS)
    mpi_s = spent_in(*set(Kind) - {Kind.BARRIER, Kind.OTHER, *IO_KINDS})
    lists_calls = np.bincount(rows.rank, minlength=profile.job.ranks)[times.rank] > 0
    mpi_s = np.where(lists_calls, mpi_s, times.mpi_s)
    calc_s = (times.wall_s - mpi_s - io_s - lbst_s).clip(0)
    unstated = np.isnan(times.calc_s)
    parts: dict[str, Any] = {"calc_s": calc_s, "mpi_s": mpi_s, "io_s": io_s, "lbst_s": lbst_s}
    return dataclasses.replace(
        times, **{name: np.where(unstated, part, getattr(times, name)) for name, part in parts.items()}
    )


def _with_send_rows(profile: Profile, ranks: list[int]) -> Traffic:
    rows = profile.rows
    lacking = np.zeros(profile.job.ranks, np.bool_)
    lacking[ranks] = True
    sends = profile.rows_of_kind(*_SENDING) & lacking[rows.rank] & (rows.peer >= 0)
    columns = (rows.region, rows.rank, rows.peer, rows.count, rows.bytes)
    stated = vars(profile.sent).values()
    return Traffic(*(np.concatenate((old, new[sends])) for old, new in zip(stated, columns, strict=True)))
