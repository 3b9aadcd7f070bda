"""Profiles cut down to a few numbers per region, so that any number fit in memory, and matched region by region."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from ipm.analyses.breakdown import depth_first, region_means, tree_order
from ipm.analyses.comparison.causes import cause_times
from ipm.analyses.comparison.functions import FunctionTimes, function_times
from ipm.analyses.efficiency import efficiency
from ipm.analyses.resources.threads import cores_used
from ipm.analyses.totals import totals
from ipm.analyses.trust import losses
from ipm.model.parts import CALC, IO, LBST
from ipm.model.profile import MAIN, NO_REGION, Frame, Job, Profile

COMPUTING = CALC.upper()  # stands beside the calls in Region.own_s
Value = TypeVar("Value")
AnyKey = TypeVar("AnyKey")


class Key(NamedTuple):
    """What makes a region the same in two runs."""

    path: tuple[str, ...]
    built_in: bool = False  # a program may call a region of its own ipm_main

    @property
    def name(self) -> str:
        return "/".join(self.path)

    def is_called(self, name: str) -> bool:
        """By its label, or by its path as the tables print it."""
        return name in (self.path[-1], self.name)


WHOLE_RUN = Key(("ipm_main",), built_in=True)
OUTSIDE_REGIONS = Key(("ipm_noregion",), built_in=True)


@dataclass(frozen=True)
class Region:
    """Means over the ranks that entered a region, those nested in it included. What is unknown is NaN."""

    parent: Key | None
    wall_s: float  # of the slowest rank, not a mean
    part_s: dict[str, float]
    io_mb_per_s: float
    flops: float
    percents_of_peak: dict[str, float]
    load_balance: float
    communication: float
    ranks: int
    own_s: dict[str, float]  # CALC and each call, outside nested regions, as means over all ranks

    @property
    def total_s(self) -> float:
        return sum(self.part_s[part] for part in overheads_first(self.part_s))


@dataclass(frozen=True, eq=False)
class Run:
    path: Path
    job: Job
    hosts: list[str]
    cores: int  # an absent rank counts like the mean one
    peak_gflops: float | None
    regions: dict[Key, Region]  # each is followed by those nested in it
    losses: list[str]
    cpu_share: float  # of the time outside I/O
    cut_short: bool
    functions: FunctionTimes
    cause_s: dict[str, float]
    build_id: str  # of the program, where a site names it

    @property
    def ranks(self) -> int:
        return self.job.ranks

    @property
    def whole(self) -> Region:
        return self.regions[WHOLE_RUN]


def overheads_first(parts: Iterable[str]) -> list[str]:
    """The order of the tables in the paper that introduced IPM."""
    return sorted(parts, key=lambda part: (part == CALC, part != LBST))


def parts_of(runs: Sequence[Run]) -> list[str]:
    """The parts that any of the runs has. A run that lacks one spent no time in it."""
    return list(dict.fromkeys(part for run in runs for part in run.whole.part_s))


def region_keys(profile: Profile) -> list[Key]:
    """One for each of `profile.regions`."""
    return [WHOLE_RUN, OUTSIDE_REGIONS, *(Key(region.path) for region in profile.regions[NO_REGION + 1 :])]


def matched(*sides: Mapping[AnyKey, Value]) -> dict[AnyKey, list[Value | None]]:
    """For each key that any side has, every side's value or None."""
    keys = dict.fromkeys(key for side in sides for key in side)
    return {key: [side.get(key) for side in sides] for key in keys}


def matched_regions(runs: Sequence[Run]) -> dict[Key, list[Region | None]]:
    """Each region in every run, followed by the regions nested in it."""
    regions = matched(*(run.regions for run in runs))
    parents = {key: next(filter(None, found)).parent for key, found in regions.items()}
    return {key: regions[key] for key in depth_first(parents)}


def summarise(profile: Profile, peak_gflops: float | None = None) -> Run:
    means, pop, own = region_means(profile), efficiency(profile), _own_seconds(profile)
    rates, percents = means.io_mb_per_s, means.percents_of_peak(peak_gflops)
    keys = region_keys(profile)
    regions = {
        keys[at]: Region(
            parent=None if at == MAIN else keys[profile.regions[at].parent],
            wall_s=float(means.longest_s[at]),
            part_s={part: float(seconds[at]) for part, seconds in means.part_s.items()},
            io_mb_per_s=float(rates[at]),
            flops=float(means.flops[at]),
            percents_of_peak={name: float(values[at]) for name, values in percents.items()},
            load_balance=float(pop["load_balance"][at]),
            communication=float(pop["communication"][at]),
            ranks=int(means.ranks[at]),
            own_s=own[at],
        )
        for at in tree_order(profile)
    }
    whole = profile.times.where(profile.times.region == MAIN)
    cpu_share = divide(float(whole.cpu_s.sum()), float((whole.wall_s - whole.part_s[IO]).sum()))
    notes = losses(profile)
    return Run(
        profile.path,
        profile.job,
        profile.hosts,
        round(float(cores_used(profile).mean()) * profile.job.ranks),
        peak_gflops,
        regions,
        notes,
        cpu_share,
        profile.cut_short,
        function_times(profile),
        cause_times(profile),
        _build_id(profile),
    )


def _build_id(profile: Profile) -> str:
    binaries = (frame.binary for site in profile.sites for frame in site if isinstance(frame, Frame))
    return next((binary.build_id for binary in binaries if binary.is_program), "")


def _own_seconds(profile: Profile) -> dict[int, dict[str, float]]:
    rows, times, ranks = profile.rows, profile.times, len(profile.tasks)
    own: dict[int, dict[str, float]] = defaultdict(dict)
    for region, seconds in enumerate(np.bincount(times.region, profile.without_nested(times.part_s[CALC]))):
        own[region][COMPUTING] = float(seconds) / ranks
    calls = totals(profile, rows.region, rows.call, chosen=rows.thread == 0)
    for row, seconds in zip(calls.row, calls.seconds, strict=True):
        own[int(rows.region[row])][profile.calls[rows.call[row]].name] = float(seconds) / ranks
    return own


def divide(top: float, bottom: float) -> float:
    return top / bottom if bottom > 0 else math.nan
