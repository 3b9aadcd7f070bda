"""One thing to fix."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str  # late_rank, serial_io, ...
    title: str  # "Late rank"
    region: int
    rank: int | None  # the one at fault, where it is one
    site: int  # NONE where unknown
    where: str  # the site as text; empty where unknown
    seconds: float  # at stake: an upper bound, and a mean over ranks
    share: float  # of the wall time
    problem: str  # whole sentences that name the region, rank and line
    advice: str

    @property
    def text(self) -> str:
        return f"{self.problem} {self.advice}"
