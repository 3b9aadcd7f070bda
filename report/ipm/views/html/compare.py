"""A comparison as one HTML page."""

import math
from dataclasses import dataclass
from pathlib import Path

from ipm.analyses.comparison.causes import matched_causes
from ipm.analyses.comparison.functions import MOST_COMPARED, matched_functions
from ipm.analyses.comparison.runs import overheads_first, parts_of
from ipm.analyses.comparison.scaling import Comparison, Entry
from ipm.analyses.comparison.variations import variations
from ipm.analyses.comparison.verdict import (
    cautions,
    charted_regions,
    hidden_note,
    limit_of,
    seconds_decimals,
    shown_regions,
    verdict,
)
from ipm.views.html.shared.encoding import Json
from ipm.views.html.shared.parts import drawn_parts
from ipm.views.html.shared.shell import render


@dataclass(frozen=True)
class Rates:
    """A region's rates as overheads are left out: in percent of peak if every run has a peak, else in Gflop/s."""

    in_percent: bool
    highest: float
    leaves_region_out: bool
    steps: list[tuple[float, ...] | None]  # for each run


def compare_page(comparison: Comparison, links: dict[Path, str]) -> str:
    """`links` has the address of each profile's own page."""
    shown, parts = shown_regions(comparison), parts_of([entry.run for entry in comparison.runs])
    context = {
        "parts": drawn_parts(parts),
        "parts_in_tables": overheads_first(parts),
        "comparison": comparison,
        "verdict": verdict(comparison),
        "cautions": cautions(comparison),
        "shown": shown,
        "hidden": hidden_note(comparison, shown),
        "causes": matched_causes([entry.run.cause_s for entry in comparison.runs]),
        "functions": matched_functions([entry.run.functions for entry in comparison.runs])[:MOST_COMPARED],
        "curves": _curves(comparison),
        "variations": variations(comparison),
        "links": links,
    }
    return render("compare.html.j2", context, limit=limit_of, decimals=seconds_decimals, rates=_rates, tone=_tone)


def _tone(efficiency: float) -> str:
    if math.isnan(efficiency):
        return ""
    return "poor" if efficiency < 0.5 else "fair" if efficiency < 0.8 else "fine"


def _rates(entries: list[Entry]) -> Rates | None:
    in_percent = all(entry.run.peak_gflops for entry in entries)
    of_runs = (entry.percent_steps if in_percent else entry.gflops_steps for entry in entries)
    steps = [rates if all(rate > 0 for rate in rates) else None for rates in of_runs]
    known = [rates for rates in steps if rates]
    if not known:
        return None
    return Rates(in_percent, max(map(max, known)), any(not math.isclose(*rates[:2]) for rates in known), steps)


def _curves(comparison: Comparison) -> list[Json]:
    """Efficiency against cores for the longest regions, from the fastest run at each size."""
    fastest = {entry.run.cores: entry.run for entry in sorted(comparison.rated, key=lambda entry: -entry.region.wall_s)}
    curves = []
    for key in charted_regions(comparison):
        entries = [e for e in comparison.regions[key] if e.run in fastest.values() and e.relative_efficiency >= 0]
        points = [(entry.run.cores, entry.relative_efficiency, entry.label) for entry in entries]
        if points and len(fastest) > 1:
            curves.append({"name": key.name, "points": points})
    return curves
