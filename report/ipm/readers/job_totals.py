"""A job's totals alone, for reading thousands of profiles.

Building a Profile's columns costs a small file several times its parse. This adds up as it reads, in memory that
does not grow with the rows, and the tests hold its sums to the Profile's.
"""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from ipm.base.errors import InputError
from ipm.model.calls import IO_KINDS, Kind, kind_of
from ipm.model.profile import Job
from ipm.readers import read_into
from ipm.readers.builder import MOST_RANKS, job_facts
from ipm.readers.regions import PARTS
from ipm.readers.xml.stream import Element

_SIZE_LOST = "3"  # of a row's `folded`
_PART_OF_KIND = {Kind.BARRIER: "lbst_s", Kind.OTHER: "calc_s", **dict.fromkeys(IO_KINDS, "io_s")}
_NOTHING: Any = {}
# Call, size, count, bytes and seconds. The size is rounded down to a power of two, or None where it is unknown.
CallSum = tuple[str, int | None, int, int, float]


class Skim(NamedTuple):
    job: Job  # but for `absent`, which stays empty
    hosts: int
    cores: int  # a thread is a core, and so is an absent rank
    core_seconds: list[float]  # wall time, then each of PARTS
    calls: list[CallSum]
    running: bool


def skim(path: str | Path) -> Skim:
    """Raises InputError for a bad file."""
    return read_into(lambda _: _Skimmer(), path)


class _Skimmer:
    def __init__(self) -> None:
        self.facts: dict[str, Any] = {}
        self.ranks: set[int] = set()
        self.hosts: set[str] = set()
        self.start, self.wall_s, self.more_threads, self.running = math.inf, 0.0, 0, False
        self.core_seconds = [0.0] * (1 + len(PARTS))
        self.calls: dict[tuple[str, int | None], list[Any]] = defaultdict(lambda: [0, 0, 0.0])

    def add_task(self, task: Element) -> None:
        children = {str(child.tag): child for child in task}
        self.facts = self.facts or job_facts(task, children)
        rank = int(task.get("mpi_rank", len(self.ranks)))
        if rank in self.ranks or not 0 <= rank < MOST_RANKS or self.facts["ranks"] > MOST_RANKS:
            raise ValueError(f"rank {rank} appears twice, or is out of range")
        self.ranks.add(rank)
        self.hosts.add((task.findtext("host") or "").strip())
        self.start = min(self.start, float(task.get("stamp_init", math.inf)))
        self.running |= task.get("state") == "running"

        perf = dict(children.get("perf", _NOTHING).items())
        outermost = list(children["regions"].iterchildren("region")) if "regions" in children else []
        wall_s = float(perf.get("wtime") or sum(float(region.get("wtime", "nan")) for region in outermost))
        rows = [_row(hent) for hent in children["hash"].iterchildren("hent")] if "hash" in children else []
        if "calc_s" not in perf or "hash" not in children:
            rows += _unlisted(outermost, rows)
        parts = perf if "calc_s" in perf else _derived_parts(wall_s, float(perf.get("mtime", 0)), rows)
        self._add(rows, [wall_s, *(float(parts.get(part, 0)) for part in PARTS)], int(perf.get("omp_num_threads", 1)))

    def _add(self, rows: list[tuple[CallSum, bool]], seconds: list[float], threads: int) -> None:
        if seconds[0] < 0 or not math.isfinite(sum(seconds)):
            raise ValueError("a rank has no valid times")
        threads = min(max(threads, 1), MOST_RANKS)
        self.wall_s = max(self.wall_s, seconds[0])
        self.more_threads += threads - 1
        self.core_seconds = [total + threads * own for total, own in zip(self.core_seconds, seconds, strict=True)]
        for (call, size, count, moved, call_s), _ in rows:
            if kind_of(call) in (Kind.WAIT, Kind.POLL):  # IPM 2 books a receive's bytes on these as well.
                size, moved = size and 0, 0
            total = self.calls[call, size]
            total[0] += count
            total[1] += moved
            total[2] += call_s

    def finish(self, root: Element) -> Skim:
        if not self.ranks:
            raise InputError("the profile holds no ranks")
        calls: list[CallSum] = [(call, size, n, moved, s) for (call, size), (n, moved, s) in self.calls.items()]
        for call, size, count, moved, seconds in calls:
            if not (count >= 0 and max(size or 0, count, abs(moved)) < 2**63 and math.isfinite(seconds)):
                raise ValueError(f"the count, bytes or time of {call} is out of range")
        ranks = max(self.facts.pop("ranks"), max(self.ranks) + 1)
        partial = root.get("partial") == "1" or ranks > len(self.ranks)
        facts = {"ranks": ranks, "start": self.start, "wall_s": self.wall_s, "partial": partial, **self.facts}
        job = Job(format=int(root.get("format", 0)), absent={}, **facts)
        return Skim(job, len(self.hosts), ranks + self.more_threads, self.core_seconds, calls, self.running)


def _whole(text: str) -> int:
    """IPM 2 writes some whole numbers as 1.6000e+05."""
    return int(text) if text.isdecimal() else int(float(text))


def _row(hent: Element) -> tuple[CallSum, bool]:
    """Its sums, and whether the thread that initialised MPI made its calls."""
    row, times = dict(hent.items()), (hent.text or "").split()
    if "call" not in row or "count" not in row or len(times) != 3:
        raise ValueError(f"the <hent> on line {hent.sourceline} lacks its call, its count or its three times")
    size, count = _whole(row.get("bytes", "0")), _whole(row["count"])
    moved = _whole(row["total_bytes"]) if "total_bytes" in row else count * size
    rounded = None if row.get("folded") == _SIZE_LOST else 1 << size.bit_length() >> 1
    return (row["call"], rounded, count, moved, float(times[0])), row.get("tid", "0") == "0"


def _unlisted(outermost: list[Element], rows: list[tuple[CallSum, bool]]) -> list[tuple[CallSum, bool]]:
    """The calls that a <func> counts and no <hent> does: in a terse profile, all of them."""
    rest: dict[str, list[Any]] = defaultdict(lambda: [0, 0, 0.0])
    for region in outermost:
        for func in region.iterchildren("func"):
            total = rest[func.get("name", "")]
            total[0] += _whole(func.get("count", "0"))
            total[1] += _whole(func.get("bytes", "0"))
            total[2] += float(func.text or 0)
    for (call, _, count, moved, seconds), _ in rows:
        total = rest[call]
        total[0] -= count
        total[1] -= moved
        total[2] -= seconds
    return [((call, None, n, max(moved, 0), max(s, 0.0)), True) for call, (n, moved, s) in rest.items() if n > 0]


def _derived_parts(wall_s: float, mtime: float, rows: list[tuple[CallSum, bool]]) -> dict[str, Any]:
    """For logs of IPM 2, which do not state them."""
    parts = dict.fromkeys(PARTS, 0.0) | ({} if rows else {"mpi_s": mtime})
    for (call, _, _, _, seconds), on_main_thread in rows:
        if on_main_thread:
            parts[_PART_OF_KIND.get(kind_of(call), "mpi_s")] += seconds
    return parts | {"calc_s": max(wall_s - parts["mpi_s"] - parts["io_s"] - parts["lbst_s"], 0)}
