"""Reads each rank's region tree, with its times and counters, and matches regions across ranks by their labels."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ipm.model.columns import Groups
from ipm.model.profile import MAIN, NO_REGION, NONE, Counters, Region, Times
from ipm.readers.xml.stream import Element
from ipm.readers.xml.to_columns import Columns

FLOP_COUNTERS = ("flops", "PAPI_DP_OPS", "PAPI_FP_OPS")
PARTS = ("calc_s", "mpi_s", "io_s", "lbst_s")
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
    has_parts: bool  # whether the profile states CALC, MPI, IO and LBST, which IPM 2 does not


class RegionReader:
    def __init__(self) -> None:
        self.regions = [Region("ipm_main", NONE, ("ipm_main",)), Region("ipm_noregion", MAIN, ("ipm_noregion",))]
        self.numbers = {(MAIN, "ipm_noregion"): NO_REGION}
        self.times = Columns(
            rank=np.int32,
            region=np.int32,
            entries=np.int64,
            open=np.bool_,
            **dict.fromkeys(("wall_s", *PARTS, "cpu_s", "flops"), np.float64),
        )
        self.counters = Columns(rank=np.int32, region=np.int32, name=object, value=np.float64)

    def read(self, rank: int, task: Element, parts: dict[str, Element]) -> TaskRegions:
        elements = self._walk(parts["regions"], MAIN) if "regions" in parts else []
        outer_s = 0.0
        nested: dict[int, dict[str, float]] = defaultdict(dict)  # stands in for a counter that a region lacks
        for region, parent, element in reversed(elements):
            counters = nested.pop(region, {}) | _counters(element)
            wall_s = self._add(rank, region, dict(element.items()), counters)
            outer_s += wall_s if parent == MAIN else 0
            for name, value in counters.items():
                nested[parent][name] = nested[parent].get(name, 0) + value
        perf = {"wtime": str(outer_s)} | dict(parts["perf"].items() if "perf" in parts else ())
        wall_s = self._add(rank, MAIN, perf, nested[MAIN] or _counters(task))
        if all(found.region != NO_REGION for found in elements):
            self._add(rank, NO_REGION, {"wtime": str(max(wall_s - outer_s, 0))}, {})
        # IPM 0.98 gives no ids: its rows name a region by its position.
        ids = {found.element.get("id", str(position)): found.region for position, found in enumerate(elements)}
        return TaskRegions(ids, elements, wall_s, "calc_s" in perf)

    def _walk(self, regions: Element, parent: int) -> list[RegionElement]:
        found = []
        for element in regions.iterchildren("region"):
            region = self._number(parent, element.get("label", ""))
            found.append(RegionElement(region, parent, element))
            for nested in element.iterchildren("regions"):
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
        """Returns the wall time. Where the parts are not stated, `mpi_s` holds IPM 2's `mtime` for now."""
        wall_s = float(facts.get("wtime", "nan"))
        if not 0 <= wall_s <= MOST_SECONDS:
            raise ValueError(f"region {self.regions[region].label!r} of rank {rank} has no valid wtime")
        flops = next((counters[name] for name in FLOP_COUNTERS if name in counters), math.nan)
        if math.isnan(flops) and float(facts.get("gflop", 0)) > 0:
            flops = float(facts["gflop"]) * 1e9 * wall_s
        self.times.append(
            rank,
            region,
            facts.get("nexits", 1),
            facts.get("open") == "1",
            wall_s,
            facts.get("calc_s", math.nan),
            facts.get("mpi_s", facts.get("mtime", 0)),
            facts.get("io_s", 0),
            facts.get("lbst_s", 0),
            float(facts.get("utime", "nan")) + float(facts.get("stime", "nan")),
            flops,
        )
        for name, value in counters.items():
            self.counters.append(rank, region, name, value)
        return wall_s

    def finish(self) -> tuple[Times, Counters]:
        times = Times(**self.times.finish())
        parts = np.array((times.mpi_s, times.io_s, times.lbst_s))
        if not np.isfinite(parts).all() or np.isinf((times.calc_s, times.cpu_s, times.flops)).any():
            raise ValueError("a time or counter of a region is no number")
        stated = times.where(~np.isnan(times.calc_s))
        if any((getattr(stated, part) < -ROUNDING_S).any() for part in PARTS):
            raise ValueError("a time of a region is negative")
        return _one_a_region(times), _one_a_counter(Counters(**self.counters.finish()))


def _one_a_region(times: Times) -> Times:
    """Sorted, with a rank's regions of one label and parent added up: a program may name its own ipm_noregion."""
    same = Groups(times.rank, times.region)
    sums = {name: same.sum(getattr(times, name)) for name in ("entries", "wall_s", *PARTS, "cpu_s")}
    flops = same.sum_of_known(times.flops)
    return Times(times.rank[same.member], times.region[same.member], open=same.sum(times.open) > 0, flops=flops, **sums)


def _one_a_counter(counters: Counters) -> Counters:
    same = Groups(counters.rank, counters.region, np.unique(counters.name, return_inverse=True)[1])
    return replace(counters.where(same.member), value=same.sum(counters.value))


def _counters(element: Element) -> dict[str, float]:
    """IPM 2 puts <hpm> inside its PAPI <module>, and IPM 0.98 names an unused counter NULL."""
    values = {}
    for holder in element.iterchildren("hpm", "modules"):
        for counter in holder.iter("counter"):
            if (name := counter.get("name", "NULL")) not in ("NULL", "(null)"):
                values[name] = float(counter.text or 0)
    return values
