"""A comparison as one HTML page, with no script."""

import math
from dataclasses import dataclass

from ipm.analyses.comparison.runs import WHOLE_RUN, Key
from ipm.analyses.comparison.scaling import Comparison, Entry
from ipm.analyses.comparison.verdict import cautions, hidden_note, limit_of, seconds_decimals, shown_regions, verdict
from ipm.views.html.shell import render

MOST_CURVES = 6


@dataclass(frozen=True)
class Ladders:
    """A region's rates as overheads are left out: in percent of peak if every run has a peak, else in Gflop/s."""

    in_percent: bool
    full_scale: float
    leaves_region_out: bool
    steps: list[tuple[float, ...] | None]  # for each run


@dataclass(frozen=True)
class Curves:
    """Relative efficiency against ranks. Positions are fractions of the plot's width and height."""

    rank_ticks: dict[int, float]
    top: float  # a greater efficiency is drawn at the top
    lines: dict[Key, list[tuple[float, float, Entry]]]


def compare_page(comparison: Comparison) -> str:
    shown = shown_regions(comparison)
    return render(
        "compare.html.j2",
        filters={"limit": limit_of, "decimals": seconds_decimals, "ladders": _ladders, "tone": _tone},
        comparison=comparison,
        programs=sorted({entry.run.job.name for entry in comparison.runs}),
        verdict=verdict(comparison),
        cautions=cautions(comparison),
        shown=shown,
        hidden=hidden_note(comparison, shown),
        curves=_curves(comparison, shown),
    )


def _tone(efficiency: float) -> str:
    if math.isnan(efficiency):
        return ""
    return "poor" if efficiency < 0.5 else "fair" if efficiency < 0.8 else "fine"


def _round_up(value: float) -> float:
    """To a number whose quarters are round too."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 1.2, 1.6, 2, 4, 6, 8, 10) if step * power >= value)


def _ladders(entries: list[Entry]) -> Ladders | None:
    in_percent = all(entry.run.peak_gflops for entry in entries)
    ladders = (entry.percent_steps if in_percent else entry.gflops_steps for entry in entries)
    steps = [ladder if all(rate > 0 for rate in ladder) else None for ladder in ladders]
    known = [ladder for ladder in steps if ladder]
    if not known:
        return None
    leaves_region_out = any(not math.isclose(ladder[0], ladder[1]) for ladder in known)
    return Ladders(in_percent, _round_up(max(map(max, known))), leaves_region_out, steps)


def _curves(comparison: Comparison, shown: list[Key]) -> Curves | None:
    """Follows the fastest run at each rank count."""
    fastest = {entry.run.ranks: entry.run for entry in sorted(comparison.rated, key=lambda entry: -entry.region.wall_s)}
    if len(fastest) < 2:
        return None
    least, most = min(fastest), max(fastest)
    ticks = {ranks: math.log(ranks / least) / math.log(most / least) for ranks in sorted(fastest)}
    longest = sorted(shown, key=lambda key: (key != WHOLE_RUN, -max(e.region.wall_s for e in comparison.regions[key])))
    chosen = {
        key: [e for e in comparison.regions[key] if e.run in fastest.values() and e.relative_efficiency >= 0]
        for key in longest[:MOST_CURVES]
    }
    # One region that speeds up manyfold must not flatten the others.
    highest = max([1, *(entry.relative_efficiency for entries in chosen.values() for entry in entries)])
    top = _round_up(min(highest, 1.6))
    lines = {
        key: [(ticks[entry.run.ranks], min(entry.relative_efficiency / top, 1), entry) for entry in entries]
        for key, entries in chosen.items()
        if entries
    }
    return Curves(_spaced(ticks), top, lines)


def _spaced(ticks: dict[int, float]) -> dict[int, float]:
    """Drops the labels that would run into the one before."""
    kept: dict[int, float] = {}
    for ranks, position in ticks.items():
        if position - max(kept.values(), default=-1) > 0.08:
            kept[ranks] = position
    return kept
