"""Which ranks have no task, and the reasons that the <absent> elements give."""

from bisect import bisect_right
from itertools import pairwise
from xml.etree.ElementTree import Element

from ipm.model.absent import MISSING, Absent, Run


def read_absent(root: Element, present: set[int], ranks: int) -> Absent:
    if len(present) == ranks:
        return Absent()
    elements = root.findall("absent")
    stated = [(run, it.get("why", MISSING)) for it in elements for run in rank_runs(it.get("ranks", ""))]
    stated.sort(key=lambda entry: entry[0].start)
    ends = {0, ranks, *present, *(rank + 1 for rank in present)}
    ends |= {end for run, _ in stated for end in (run.start, run.stop) if end < ranks}
    runs: list[Run] = []
    for first, stop in pairwise(sorted(ends)):
        if first not in present:
            at = bisect_right(stated, first, key=lambda entry: entry[0].start)
            why = stated[at - 1][1] if at and first in stated[at - 1][0] else MISSING
            if runs and runs[-1][0].stop == first and runs[-1][1] == why:
                runs[-1] = (range(runs[-1][0].start, stop), why)
            else:
                runs.append((range(first, stop), why))
    return Absent(runs)


def rank_runs(text: str) -> tuple[range, ...]:
    """Ranks written as `0-6:2,9`."""
    runs = []
    for run in text.replace(",", " ").split():
        span, _, step = run.partition(":")
        first, _, last = span.partition("-")
        low, high = sorted((int(first), int(last or first)))
        runs.append(range(low, high + 1, abs(int(step or 1))))
    return tuple(runs)
