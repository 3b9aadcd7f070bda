"""The ranks of a job that its profile does not hold. They are kept as runs, since a small file may claim millions."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

MISSING, DAMAGED, UNPROFILED = "missing", "damaged", "unprofiled"
Run = tuple[range, str]  # consecutive ranks, and why they are absent


class Absent(Mapping[int, str]):
    """Why each rank that has no task is absent."""

    def __init__(self, runs: Sequence[Run] = ()) -> None:
        """`runs` are sorted, and do not overlap."""
        self._runs = runs
        self._length = sum(len(ranks) for ranks, _ in runs)

    def __getitem__(self, rank: int) -> str:
        at = bisect_right(self._runs, rank, key=lambda run: run[0].start)
        if not at or rank >= self._runs[at - 1][0].stop:
            raise KeyError(rank)
        return self._runs[at - 1][1]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(ranks for ranks, _ in self._runs)

    def __len__(self) -> int:
        return self._length

    def by_reason(self) -> dict[str, list[range]]:
        found: dict[str, list[range]] = {}
        for ranks, why in self._runs:
            found.setdefault(why, []).append(ranks)
        return dict(sorted(found.items()))
