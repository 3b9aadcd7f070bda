"""A job's totals alone, for reading thousands of profiles.

Building a Profile's columns costs a small file several times its parse. This adds up as it reads, in memory that
does not grow with the rows, and the tests hold its sums to the Profile's.
"""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from ipm.model.profile import SIZE_LOST, Job
from ipm.readers import read_into, unstated
from ipm.readers.builder import MOST_RANKS, job_facts, new_rank
from ipm.readers.call_names import call_from_name
from ipm.readers.header import Header
from ipm.readers.xml.stream import Element
from ipm.readers.xml.to_columns import whole_number

# Call, size, count, bytes and seconds. The size is rounded down to a power of two, or None where it is unknown.
CallSum = tuple[str, int | None, int, int, float]
_Row = tuple[CallSum, bool]  # and whether the thread that initialised MPI made its calls


class JobTotals(NamedTuple):
    job: Job  # but for `absent`, which stays empty
    hosts: int
    cores: int  # a thread is a core, and so is an absent rank
    core_seconds: dict[str, float]  # of "wall", and of each part
    calls: list[CallSum]
    running: bool


def read_job_totals(path: str | Path) -> JobTotals:
    """Raises InputError for a bad file."""
    return read_into(_TotalsBuilder, path)


class _TotalsBuilder:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.facts: dict[str, Any] = {}
        self.ranks: set[int] = set()
        self.hosts: set[str] = set()
        self.start, self.wall_s, self.more_threads, self.running = math.inf, 0.0, 0, False
        self.core_seconds: dict[str, float] = defaultdict(float)
        self.calls: dict[tuple[str, int | None], list[Any]] = defaultdict(lambda: [0, 0, 0.0])

    def add_task(self, task: Element) -> None:
        children = {str(child.tag): child for child in task}
        self.facts = self.facts or job_facts(task, children)
        self.ranks.add(new_rank(task, self.ranks))
        self.hosts.add((task.findtext("host") or "").strip())
        self.start = min(self.start, float(task.get("stamp_init", math.inf)))
        self.running |= task.get("state") == "running"

        perf = dict(children["perf"].items()) if "perf" in children else {}
        outermost = list(children["regions"].iterchildren("region")) if "regions" in children else []
        wall_s = float(perf.get("wtime") or sum(float(region.get("wtime", "nan")) for region in outermost))
        rows = [_row(hent) for hent in children["hash"].iterchildren("hent")] if "hash" in children else []
        if unstated.may_lack_rows(perf, children):
            rows += _unlisted(outermost, rows)
        self._add(rows, {"wall": wall_s, **self._parts(wall_s, perf, rows)}, int(perf.get("omp_num_threads", 1)))

    def _parts(self, wall_s: float, perf: dict[str, str], rows: list[_Row]) -> dict[str, float]:
        if unstated.states_parts(perf):
            return {part: float(perf.get(f"{part}_s", 0)) for part in self.header.parts}
        call_s = dict.fromkeys(self.header.parts, 0.0)
        for (call, _, _, _, seconds), on_main_thread in rows:
            if on_main_thread:
                call_s[self.header.call(call).part] += seconds
        derived = unstated.parts_from_calls(wall_s, call_s, bool(rows), float(perf.get("mtime", 0)))
        return {part: float(seconds) for part, seconds in derived.items()}

    def _add(self, rows: list[_Row], times: dict[str, float], threads: int) -> None:
        if times["wall"] < 0 or not math.isfinite(sum(times.values())):
            raise ValueError("a rank has no valid times")
        threads = min(max(threads, 1), MOST_RANKS)
        self.wall_s = max(self.wall_s, times["wall"])
        self.more_threads += threads - 1
        is_ipm2 = self.header.format == 0
        for name, seconds in times.items():
            self.core_seconds[name] += threads * seconds
        for (call, size, count, moved, seconds), _ in rows:
            if is_ipm2 and call_from_name(call).kind in unstated.REPEAT_BYTES_IN_IPM2:
                size, moved = None if size is None else 0, 0
            _add_to(self.calls[call, size], count, moved, seconds)

    def finish(self, root: Element) -> JobTotals:
        calls: list[CallSum] = [(call, size, n, moved, s) for (call, size), (n, moved, s) in self.calls.items()]
        for call, size, count, moved, seconds in calls:
            if not (count >= 0 and max(size or 0, count, abs(moved)) < 2**63 and math.isfinite(seconds)):
                raise ValueError(f"the count, bytes or time of {call} is out of range")
        ranks = max(self.facts.pop("ranks"), max(self.ranks) + 1)
        partial = root.get("partial") == "1" or ranks > len(self.ranks)
        facts = {"ranks": ranks, "start": self.start, "wall_s": self.wall_s, "partial": partial, **self.facts}
        job = Job(format=self.header.format, absent={}, **facts)
        return JobTotals(job, len(self.hosts), ranks + self.more_threads, self.core_seconds, calls, self.running)


def _add_to(total: list[Any], count: int, moved: int, seconds: float) -> None:
    total[0] += count
    total[1] += moved
    total[2] += seconds


def _row(hent: Element) -> _Row:
    row, times = dict(hent.items()), (hent.text or "").split()
    if "call" not in row or "count" not in row or len(times) != 3:
        raise ValueError(f"the <hent> on line {hent.sourceline} lacks its call, its count or its three times")
    size, count = whole_number("bytes", row.get("bytes", "0")), whole_number("count", row["count"])
    moved = whole_number("total_bytes", row["total_bytes"]) if "total_bytes" in row else count * size
    rounded = None if "folded" in row and row["folded"] == str(SIZE_LOST) else 1 << size.bit_length() >> 1
    return (row["call"], rounded, count, moved, float(times[0])), row.get("tid", "0") == "0"


def _unlisted(outermost: list[Element], rows: list[_Row]) -> list[_Row]:
    """The calls that a <func> counts and no <hent> does: in a terse profile, all of them."""
    rest: dict[str, list[Any]] = defaultdict(lambda: [0, 0, 0.0])
    for region in outermost:
        for call, count, moved, seconds in unstated.func_totals(region):
            _add_to(rest[call], count, moved, seconds)
    for (call, _, count, moved, seconds), _ in rows:
        _add_to(rest[call], -count, -moved, -seconds)
    found = [(call, total[0], *unstated.unlisted_calls(*total)) for call, total in rest.items()]
    return [((call, None, count, moved, seconds), True) for call, count, unlisted, moved, seconds in found if unlisted]
