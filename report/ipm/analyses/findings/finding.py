"""One thing to fix."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ipm.analyses.sites import Place
from ipm.model.columns import Floats


class FindingKind(NamedTuple):
    name: str  # public: scripts rely on it
    title: str
    evidence: str  # where a reader sees it: ranks, functions, calls, messages, files, cores, memory or run


class Lateness(NamedTuple):
    """What a finding about a late rank rests on, for each of `profile.tasks`."""

    part: str  # that the late rank has more of; "" if it only comes late to one call
    spent_s: Floats  # NaN for the ranks that it is not held against
    waited_s: Floats  # for the late rank, in calls
    hidden_s: Floats  # the part of that which the calls' own times do not show as waiting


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
    call: str = ""  # the one that has most of its cost
    place: Place | None = None  # of that call
    culprit: Place | None = None  # the line that the samples blame, where it is not that call
    lateness: Lateness | None = field(default=None, compare=False)

    @property
    def text(self) -> str:
        return f"{self.problem} {self.advice}"
