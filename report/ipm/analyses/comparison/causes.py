"""The accounts of several runs, side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from ipm.analyses.account.books import account
from ipm.analyses.account.causes import CAUSES, USEFUL
from ipm.model.profile import Profile

ALL_USEFUL = "useful"
LEAST_SHARE = 0.001


class CauseTimes(NamedTuple):
    cause: str
    title: str
    seconds: list[float]  # in each run


def cause_times(profile: Profile) -> dict[str, float]:
    """Useful work is one sum, since only a run with samples can split it."""
    seconds = {ALL_USEFUL: 0.0}
    for cause, mean_s in account(profile).items():
        name = ALL_USEFUL if cause.startswith(USEFUL) else cause
        seconds[name] = seconds.get(name, 0) + mean_s
    return {name: round(mean_s, 12) for name, mean_s in seconds.items()}  # without what subtraction leaves over


def matched_causes(runs: Sequence[dict[str, float]], least_share: float = LEAST_SHARE) -> list[CauseTimes]:
    """Useful work, and then the losses that have more than that share of some run, the largest first."""
    losses = [
        CauseTimes(cause, CAUSES[cause].title, [run[cause] for run in runs])
        for cause in runs[0]
        if cause != ALL_USEFUL and any(run[cause] > least_share * sum(run.values()) for run in runs)
    ]
    useful = CauseTimes(ALL_USEFUL, "Useful work", [run[ALL_USEFUL] for run in runs])
    return [useful, *sorted(losses, key=lambda loss: -max(loss.seconds))]
