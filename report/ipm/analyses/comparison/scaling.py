"""Runs against the one with the fewest cores: efficiency, what limits it, and rates as overheads are left out."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ipm.analyses.comparison.runs import WHOLE_RUN, Key, Region, Run, divide, matched_regions, overheads_first, parts_of
from ipm.model.parts import IO, useful_s

IMBALANCE = "imbalance"


@dataclass(frozen=True)
class Loss:
    """Seconds per rank that a region takes beyond perfect scaling, outside the regions nested in it."""

    region: Key
    seconds: float
    causes: list[tuple[str, float]]  # CALC, a call or IMBALANCE, the greatest loss first


@dataclass(frozen=True)
class Entry:
    """One region of one run."""

    label: str
    run: Run
    key: Key
    region: Region
    relative_efficiency: float
    compute_scaling: float  # the factor of relative_efficiency that is neither load balance nor communication
    limit: Loss | None  # the greatest loss in this region or one nested in it
    gflops_steps: tuple[float, ...]  # per rank: as run, then as a region, IO and MPI are left out in turn

    @property
    def percent_steps(self) -> tuple[float, ...]:
        return tuple(100 * rate / (self.run.peak_gflops or math.nan) for rate in self.gflops_steps)


@dataclass(frozen=True)
class Comparison:
    weak: bool
    left_out: str  # the name of the region that Entry.gflops_steps leaves out first
    parts: list[str]
    regions: dict[Key, list[Entry]]  # each is followed by those nested in it; runs come in the order of `runs`

    @property
    def runs(self) -> list[Entry]:
        """By rising number of cores, with those cut short last. The first is the baseline."""
        return self.regions[WHOLE_RUN]

    @property
    def unit(self) -> str:
        """What the runs' sizes are given in."""
        return "rank" if all(entry.run.cores == entry.run.ranks for entry in self.runs) else "core"

    @property
    def rated(self) -> list[Entry]:
        """The runs that have an efficiency."""
        return [entry for entry in self.runs if _is_rated(entry.run, self.runs[0].run)]


def _is_rated(run: Run, baseline: Run) -> bool:
    """A job that died early would pass for a fast one beside a job that finished."""
    return run.cut_short == baseline.cut_short


def compare(runs: Sequence[Run], weak: bool, left_out: str) -> Comparison:
    ordered = sorted(runs, key=lambda run: (run.cut_short, run.cores))
    baseline = ordered[0]
    found = matched_regions(ordered)
    regions: dict[Key, list[Entry]] = {key: [] for key in found}
    for at, (label, run) in enumerate(zip(labels([run.path for run in ordered]), ordered, strict=True)):
        ideal = 1.0 if weak else baseline.cores / run.cores
        limits, omitted = _limits(run, baseline, ideal), _outermost_within(run, left_out)
        for key, in_each_run in found.items():
            if region := in_each_run[at]:
                relative, compute = _efficiencies(region, in_each_run[0] if _is_rated(run, baseline) else None, ideal)
                rates = _gflops_steps(region, omitted[key])
                regions[key].append(Entry(label, run, key, region, relative, compute, limits.get(key), rates))
    return Comparison(weak, left_out, overheads_first(parts_of(ordered)), regions)


def labels(paths: list[Path]) -> list[str]:
    """The shortest names that tell the profiles apart: their folders, their files, or both."""
    whole = [path.absolute() for path in paths]
    common = os.path.commonpath([path.parent for path in whole])
    folders = [str(path.parent.relative_to(common)) for path in whole]
    stems = [path.name.removesuffix(".gz").removesuffix(".xml").removesuffix(".ipm") for path in whole]
    for names in (folders, stems, [str(path.relative_to(common)) for path in whole]):
        if len(set(names)) == len(names) and "." not in names:
            return names
    return [f"{stem} ({number})" for number, stem in enumerate(stems, 1)]


def _efficiencies(region: Region, base: Region | None, ideal: float) -> tuple[float, float]:
    if base is None:
        return math.nan, math.nan
    return (
        divide(ideal * base.wall_s, region.wall_s),
        divide(ideal * useful_s(base.part_s), useful_s(region.part_s)),
    )


def _limits(run: Run, baseline: Run, ideal: float) -> dict[Key, Loss]:
    limits: dict[Key, Loss] = {}
    for key, region in reversed(run.regions.items()):
        before = baseline.regions[key].own_s if key in baseline.regions else {}
        lost = {name: seconds - ideal * before.get(name, 0) for name, seconds in region.own_s.items()}
        causes = sorted((cause for cause in lost.items() if cause[1] > 0), key=lambda cause: -cause[1])
        own = Loss(key, sum(region.own_s.values()) - ideal * sum(before.values()), causes)
        _keep_greater(limits, key, own)
        if region.parent and key in limits:
            _keep_greater(limits, region.parent, limits[key])
    for key, loss in _imbalances(run, baseline, ideal).items():
        _keep_greater(limits, key, loss)
    return limits


def _imbalances(run: Run, baseline: Run, ideal: float) -> dict[Key, Loss]:
    """What a region loses to ranks that leave it early or never enter it, and so wait in none of its calls."""
    losses: dict[Key, Loss] = {}
    worst_nested: dict[Key, Loss] = {}
    for key, region in reversed(run.regions.items()):
        seconds = _lead_s(run, key) - (ideal * _lead_s(baseline, key) if key in baseline.regions else 0)
        nested = worst_nested.get(key)
        source = nested.region if nested and nested.seconds > seconds / 2 else key
        losses[key] = Loss(source, seconds, [(IMBALANCE, seconds)])
        if region.parent:
            _keep_greater(worst_nested, region.parent, losses[key])
    return losses


def _lead_s(run: Run, key: Key) -> float:
    """The slowest rank's time beyond the mean of all ranks."""
    region = run.regions[key]
    return region.wall_s - region.total_s * region.ranks / run.whole.ranks


def _keep_greater(limits: dict[Key, Loss], key: Key, loss: Loss) -> None:
    rounding_s = 1e-9
    if loss.causes and loss.seconds > (limits[key].seconds if key in limits else rounding_s):
        limits[key] = loss


def _outermost_within(run: Run, name: str) -> dict[Key, list[Region]]:
    """For each region, those nested in it that have this name and lie in no other that has."""
    found: dict[Key, list[Region]] = defaultdict(list)
    for key, region in reversed(run.regions.items()):
        if region.parent:
            found[region.parent] += [region] if key.is_called(name) else found[key]
    return found


def _gflops_steps(region: Region, omitted: list[Region]) -> tuple[float, ...]:
    def without_omitted(amount: Callable[[Region], float]) -> float:
        amounts = (amount(inner) * inner.ranks / region.ranks for inner in omitted)
        return amount(region) - sum(it for it in amounts if not math.isnan(it))

    gflop, total_s = without_omitted(lambda it: it.flops) / 1e9, without_omitted(lambda it: it.total_s)
    io_s = without_omitted(lambda it: it.part_s[IO])
    computing_s = without_omitted(lambda it: useful_s(it.part_s | {IO: 0}))
    spans = (total_s, total_s - io_s, computing_s)
    return (divide(region.flops / 1e9, region.total_s), *(divide(gflop, seconds) for seconds in spans))
