"""The rules for what a terse profile or a log of IPM 2 does not state, or states wrongly.

Both readers share them: the full one passes columns, and the one for a job's totals passes numbers.
"""

from collections.abc import Container, Iterator, Mapping
from typing import Any

import numpy as np

from ipm.model.calls import Kind
from ipm.model.parts import CALC, MPI
from ipm.readers.xml.stream import Element
from ipm.readers.xml.to_columns import number, whole_number

# IPM 2 counts a receive's bytes a second time in the call that completes it.
REPEAT_BYTES_IN_IPM2 = (Kind.WAIT, Kind.POLL)


def states_parts(perf: Container[str]) -> bool:
    return f"{CALC}_s" in perf


def may_lack_rows(perf: Container[str], children: Container[str]) -> bool:
    """Whether a task's <func> totals may count calls that are in no <hent>."""
    return not states_parts(perf) or "hash" not in children


def func_totals(region: Element) -> Iterator[tuple[str, int, int, float]]:
    """Each call's name, count, bytes and seconds in a region and those nested in it."""
    for func in region.iterchildren("func"):
        count, size = (whole_number(name, func.get(name, "0")) for name in ("count", "bytes"))
        yield func.get("name", ""), count, size, number("the time of a <func>", func.text or 0, float)


def unlisted_calls(count: Any, total_bytes: Any, seconds: Any) -> tuple[Any, Any, Any]:
    """Given what a <func> has more than its rows: whether they lack calls, and the bytes and seconds of those."""
    return count > 0, np.maximum(total_bytes, 0), np.maximum(seconds, 0)


def parts_from_calls(wall_s: Any, call_s: Mapping[str, Any], has_calls: Any, mtime: Any) -> dict[str, Any]:
    """`call_s` is the main thread's time in the calls of each part. A log that lists no calls has only its mtime."""
    part_s = {**call_s, MPI: np.where(has_calls, call_s[MPI], mtime)}
    rest_s = wall_s
    for part, seconds in part_s.items():
        if part != CALC:
            rest_s = rest_s - seconds
    return part_s | {CALC: np.maximum(rest_s, 0)}
