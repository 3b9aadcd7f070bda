"""One thing to fix."""

from dataclasses import dataclass

TITLES = {
    "late_rank": "Late rank",
    "serial_io": "Serial I/O",
    "moving_imbalance": "Moving imbalance",
    "tiny_messages": "Tiny messages",
    "latency_bound_reductions": "Latency-bound reductions",
    "late_sender": "Late sender",
    "late_receiver": "Late receiver",
    "bandwidth_bound": "Bandwidth-bound",
    "small_io": "Small I/O",
    "metadata": "Metadata and syncs",
    "polling": "Polling",
    "setup_churn": "Set-up churn",
    "starved": "Starved of CPU",
    "slow_host": "Slow host",
    "distorted": "Distorted profile",
}


@dataclass(frozen=True)
class Finding:
    kind: str  # a key of TITLES
    title: str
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
