"""The tables of the library's resources module, with a type for each column. An older profile has no entries.

docs/profile-format.md says what the columns mean.
"""

from dataclasses import dataclass
from typing import Any, get_type_hints

import numpy as np

from ipm.model.columns import Floats, Groups, Ints, Table, TableT, Texts
from ipm.model.profile import Profile, cached_per_profile


@dataclass(frozen=True, eq=False)
class ThreadTimes(Table):
    """One entry for each thread, sorted by rank and thread."""

    rank: Ints
    thread: Ints
    serves_mpi: Ints
    starts: Ints
    most_alive: Ints
    alive_s: Floats
    cpu_s: Floats
    queued_s: Floats
    runtime: Texts
    cpus: Texts


@dataclass(frozen=True, eq=False)
class MemoryPoints(Table):
    """Sorted by rank and time."""

    rank: Ints
    time_s: Floats
    resident_bytes: Ints
    cpu_s: Floats
    queued_s: Floats


@dataclass(frozen=True, eq=False)
class Allotments(Table):
    """One entry for each rank that has one. 0 and the empty text stand for none, or unknown."""

    rank: Ints
    age_s: Floats
    cpu_before_s: Floats
    queued_before_s: Floats
    host_idle_s: Floats
    host_bytes: Ints
    limit_bytes: Ints
    limit_millicores: Ints
    launcher: Texts
    online_cpus: Texts
    first_core: Texts
    first_socket: Texts
    given_cpus: Texts


@cached_per_profile
def thread_times(profile: Profile) -> ThreadTimes:
    threads = _typed(profile, "thread_times", ThreadTimes)
    return threads.where(Groups(threads.rank, threads.thread).member)


@cached_per_profile
def memory_points(profile: Profile) -> MemoryPoints:
    points = _typed(profile, "memory_points", MemoryPoints)
    points = points.where(np.lexsort((points.time_s, points.rank)))
    return points.where(points.resident_bytes > 0)


@cached_per_profile
def allotments(profile: Profile) -> Allotments:
    given = _typed(profile, "allotment", Allotments)
    return given.where(Groups(given.rank).member)


def _typed(profile: Profile, name: str, kind: type[TableT]) -> TableT:
    """A value that is missing, or no amount, becomes 0 or the empty text."""
    stated = profile.module_tables[name].columns if name in profile.module_tables else {"rank": np.zeros(0, np.int32)}

    def column(field: str, wanted: object) -> Any:
        values = stated.get(field)
        if values is None or (values.dtype == object) != (wanted == Texts):
            values = np.full(len(stated["rank"]), "", object) if wanted == Texts else np.zeros(len(stated["rank"]))
        if wanted == Texts:
            return np.ma.filled(values, "")
        amounts = np.ma.filled(values, 0).astype(np.float64)
        amounts[~((amounts >= 0) & (amounts < 2**53))] = 0
        return amounts if wanted == Floats else amounts.astype(np.int64)

    return kind(**{field: column(field, wanted) for field, wanted in get_type_hints(kind).items()})
