"""One thing to fix."""

from dataclasses import dataclass
from typing import NamedTuple


class FindingKind(NamedTuple):
    name: str  # public: scripts rely on it
    title: str
    evidence: str  # where a reader sees it: ranks, functions, calls, messages, files, cores, memory or run


@dataclass(frozen=True)
class Finding:
    kind: str
    title: str
    evidence: str
    region: int
    rank: int | None  # the one at fault, where it is one
    where: str  # the site as text; empty where unknown
    seconds: float  # an estimate of what a fix would save
    share: float  # of the wall time
    problem: str  # whole sentences that name the region, rank and line
    advice: str

    @property
    def text(self) -> str:
        return f"{self.problem} {self.advice}"
