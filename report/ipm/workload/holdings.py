"""What a store holds, as `add` must know it: so that no job comes in twice, and no file is read twice."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import chain, compress

import numpy as np

from ipm.workload.store import Record, Store

CLOCK_SKEW_S = 600


class Keys:
    """A set of 32-character keys that takes 32 bytes for each, since a centre has millions of jobs."""

    def __init__(self, batches: Iterable[Iterable[str | None]]) -> None:
        arrays = [np.array(list(filter(None, batch)), "S32") for batch in batches]
        self._sorted = np.concatenate(arrays or [np.array([], "S32")])
        self._sorted.sort()
        self._recent: set[str] = set()

    def __contains__(self, key: str) -> bool:
        at = self._sorted.searchsorted(key.encode())
        return key in self._recent or bool(at < len(self._sorted) and self._sorted[at] == key.encode())

    def add(self, key: str) -> None:
        self._recent.add(key)

    def pack(self) -> None:
        new, self._recent = np.array(sorted(self._recent), "S32"), set()
        self._sorted = np.insert(self._sorted, self._sorted.searchsorted(new), new)


class Holdings:
    def __init__(self, store: Store) -> None:
        self.jobs = store.job_count()
        self.digests = Keys(column for columns in store.columns("job", "content_key") for column in columns)
        self._runs = Keys(store.column("run_key"))
        self._partial_runs = Keys(compress(*pair) for pair in store.columns("run_key", "partial"))
        # A copy counts only while its job is there: a damaged file of the store may have been removed.
        copies = ([stamp for stamp, key in it if key in self.digests or key in self._runs] for it in store.copies())
        self.stamps = Keys(chain(store.column("file_stamp"), copies))

    def may_have_other_profile(self, record: Record) -> bool:
        """Whether the same run may be there, in a profile that is more or less complete than this one."""
        return bool(record["run_key"]) and record["run_key"] in (
            self._runs if record["partial"] else self._partial_runs
        )

    def add(self, record: Record) -> None:
        self.digests.add(record["job"])
        self.digests.add(record["content_key"])
        if record["run_key"]:
            self._runs.add(record["run_key"])
            if record["partial"]:
                self._partial_runs.add(record["run_key"])

    def pack(self) -> None:
        for keys in (self.digests, self._runs, self._partial_runs):
            keys.pack()


def is_same_run(one: Record, other: Record) -> bool:
    """A launcher may use its name for a job again, and then the cookie is the same. The times tell those apart."""
    if one["run_key"] != other["run_key"] or not (one["partial"] or other["partial"]):
        return False
    if one["username"] != other["username"]:
        return False  # Anyone can read a cookie from a file's name.
    if not (one["start"] and other["start"]):
        return True
    apart: timedelta = one["start"].replace(tzinfo=None) - other["start"].replace(tzinfo=None)
    return abs(apart.total_seconds()) <= float(max(one["wall_s"], other["wall_s"])) + CLOCK_SKEW_S


def fullness(record: Record) -> tuple[bool, int, float]:
    return not record["partial"], record["recorded_ranks"], record["core_hours"]
