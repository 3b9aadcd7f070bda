"""Reads each rank's region tree, with its times and counters, and matches regions across ranks by their labels."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from ipm.model.columns import Groups
from ipm.model.parts import CALC, MPI
from ipm.model.profile import MAIN, NO_REGION, NONE, Counters, Region, Times
from ipm.readers.unstated import mend_ipm2_outside, states_parts
from ipm.readers.xml.to_columns import Columns

FLOP_COUNTERS = ("flops", "PAPI_DP_OPS", "PAPI_FP_OPS")
MOST_DEPTH = 512
MOST_SECONDS = 1e12
ROUNDING_S = 1e-3  # another writer's subtraction may leave a part this far below zero


class RegionElement(NamedTuple):
    region: int
    parent: int
    element: Element


class TaskRegions(NamedTuple):
    ids: dict[str, int]  # the profile's region for each id that this rank uses
    elements: list[RegionElement]  # parents first
    wall_s: float


class RegionReader:
    def __init__(self, parts: list[str]) -> None:
        self.columns = {part: f"{part}_s" for part in parts}
        self.regions = [Region("ipm_main", NONE, ("ipm_main",)), Region("ipm_noregion", MAIN, ("ipm_noregion",))]
        self.numbers = {(MAIN, "ipm_noregion"): NO_REGION}
        key: dict[str, type] = {"rank": np.int32, "region": np.int32}
        floats = dict.fromkeys(("wall_s", *self.columns.values(), "cpu_s", "flops"), np.float64)
        self.times = Columns(key | {"entries": np.int64, "open": np.bool_} | floats)
        self.counters = Columns(key | {"name": object, "value": np.float64})

    def read(self, rank: int, task: Element, children: dict[str, Element]) -> TaskRegions:
        elements = self._walk(children["regions"], MAIN) if "regions" in children else []
        whole = dict(children["perf"].items()) if "perf" in children else {}
        outer_s = 0.0
        nested: dict[int, dict[str, float]] = defaultdict(dict)  # stands in for a counter that a region lacks
        for region, parent, element in reversed(elements):
            counters = nested.pop(region, {}) | _counters(element)
            facts = dict(element.items())
            if region == NO_REGION and not states_parts(facts):
                facts = mend_ipm2_outside(facts, whole)
            wall_s = self._add(rank, region, facts, counters)
            outer_s += wall_s if parent == MAIN else 0
            for name, value in counters.items():
                nested[parent][name] = nested[parent].get(name, 0) + value
        perf = {"wtime": str(outer_s)} | whole
        wall_s = self._add(rank, MAIN, perf, nested[MAIN] or _counters(task))
        if all(found.region != NO_REGION for found in elements):
            self._add(rank, NO_REGION, {"wtime": str(max(wall_s - outer_s, 0))}, {})
        # IPM 0.98 gives no ids: its rows name a region by its position.
        ids = {found.element.get("id", str(position)): found.region for position, found in enumerate(elements)}
        return TaskRegions(ids, elements, wall_s)

    def _walk(self, regions: Element, parent: int) -> list[RegionElement]:
        found = []
        for element in regions.findall("region"):
            region = self._number(parent, element.get("label", ""))
            found.append(RegionElement(region, parent, element))
            for nested in element.findall("regions"):
                found += self._walk(nested, region)
        return found

    def _number(self, parent: int, label: str) -> int:
        if (parent, label) not in self.numbers:
            self.numbers[parent, label] = len(self.regions)
            above = () if parent == MAIN else self.regions[parent].path
            if len(above) >= MOST_DEPTH:
                raise ValueError(f"its regions are nested more than {MOST_DEPTH} deep")
            self.regions.append(Region(label, parent, (*above, label)))
        return self.numbers[parent, label]

    def _add(self, rank: int, region: int, facts: dict[str, str], counters: dict[str, float]) -> float:
        """Returns the wall time. Where the parts are not stated, CALC is NaN and MPI holds IPM 2's `mtime` for now."""
        wall_s = float(facts.get("wtime", "nan"))
        if not 0 <= wall_s <= MOST_SECONDS:
            raise ValueError(f"region {self.regions[region].label!r} of rank {rank} has no valid wtime")
        flops = next((counters[name] for name in FLOP_COUNTERS if name in counters), math.nan)
        if math.isnan(flops) and float(facts.get("gflop", 0)) > 0:
            flops = float(facts["gflop"]) * 1e9 * wall_s
        unstated = {CALC: math.nan, MPI: facts.get("mtime", 0)}
        self.times.append(
            rank,
            region,
            facts.get("nexits", 1),
            facts.get("open") == "1",
            wall_s,
            *[facts.get(column, unstated.get(part, 0)) for part, column in self.columns.items()],
            float(facts.get("utime", "nan")) + float(facts.get("stime", "nan")),
            flops,
        )
        for name, value in counters.items():
            self.counters.append(rank, region, name, value)
        return wall_s

    def finish(self) -> tuple[Times, Counters]:
        columns = self.times.finish()
        part_s = {part: columns.pop(column) for part, column in self.columns.items()}
        times = Times(part_s=part_s, **columns)
        in_calls_s = [seconds for part, seconds in part_s.items() if part != CALC]
        if not np.isfinite(in_calls_s).all() or np.isinf((part_s[CALC], times.cpu_s, times.flops)).any():
            raise ValueError("a time or counter of a region is no number")
        if any((seconds[~np.isnan(part_s[CALC])] < -ROUNDING_S).any() for seconds in part_s.values()):
            raise ValueError("a time of a region is negative")
        return _one_per_region(times), _one_per_counter(Counters(**self.counters.finish()))


def _one_per_region(times: Times) -> Times:
    """Sorted, with a rank's regions of one label and parent added up: a program may name its own ipm_noregion."""
    same = Groups(times.rank, times.region)
    if len(same) == len(times):
        return times.where(same.member)
    sums = {name: same.sum(getattr(times, name)) for name in ("entries", "wall_s", "cpu_s")}
    part_s = {part: same.sum(seconds) for part, seconds in times.part_s.items()}
    flops = same.sum_of_known(times.flops)
    return replace(times.where(same.member), open=same.sum(times.open) > 0, part_s=part_s, flops=flops, **sums)


def _one_per_counter(counters: Counters) -> Counters:
    if not len(counters):
        return counters
    same = Groups(counters.rank, counters.region, np.unique(counters.name, return_inverse=True)[1])
    return replace(counters.where(same.member), value=same.sum(counters.value))


def _counters(element: Element) -> dict[str, float]:
    """IPM 2 puts <hpm> inside its PAPI <module>, and IPM 0.98 names an unused counter NULL."""
    values = {}
    for holder in (child for child in element if child.tag in ("hpm", "modules")):
        for counter in holder.iter("counter"):
            if (name := counter.get("name", "NULL")) not in ("NULL", "(null)"):
                values[name] = float(counter.text or 0)
    return values
