"""What a comparison means, in sentences, and which of its regions deserve a reader's time."""

import math

from ipm.analyses.comparison.runs import OUTSIDE_REGIONS, WHOLE_RUN, Key
from ipm.analyses.comparison.scaling import Comparison, Entry, Loss
from ipm.base.text import counted, format_number, format_percent, format_seconds

GOOD_EFFICIENCY = 0.95
LEAST_CPU_SHARE = 0.8
MOST_REGIONS, MOST_CHARTED = 20, 6


def limit_of(entry: Entry) -> Loss | None:
    """None where the loss is too small to mean anything."""
    return entry.limit if entry.relative_efficiency < GOOD_EFFICIENCY else None


def verdict(comparison: Comparison) -> str:
    baseline, *others = comparison.rated
    if not others:
        subject = "One run" if len(comparison.runs) == 1 else "The one run that finished"
        return f"{subject} has no scaling to show. Give more profiles to compare it with."
    if baseline.run.cores == others[-1].run.cores:
        return _verdict_at_one_size(comparison.rated)
    rivals = [entry for entry in others if entry.run.cores == others[-1].run.cores]
    largest = min(rivals, key=_wall_s)
    sentence = (
        f"From {baseline.run.cores:,} to {largest.run.cores:,} {comparison.unit}s, "
        f"{'weak' if comparison.weak else 'strong'} scaling is {format_percent(largest.relative_efficiency)} efficient"
    )
    if len(rivals) > 1:
        sentence += f" at best ({largest.label})"
    limit = limit_of(largest)
    cause = f"The limit is {_explain(limit)}." if limit else "No region limits it."
    return f"{sentence}. {cause}{_worst_region(comparison, largest, limit)}"


def charted_regions(comparison: Comparison) -> list[Key]:
    """The whole run, and the longest regions."""

    def longest_s(key: Key) -> float:
        return max(entry.region.wall_s for entry in comparison.regions[key])

    return sorted(shown_regions(comparison), key=lambda key: (key != WHOLE_RUN, -longest_s(key)))[:MOST_CHARTED]


def _worst_region(comparison: Comparison, largest: Entry, limit: Loss | None) -> str:
    """A short region can scale worse than the one that loses most time, and a chart then seems to disagree."""
    entries = {
        it.key: it for key in charted_regions(comparison) for it in comparison.regions[key] if it.run is largest.run
    }
    rated = [it for it in entries.values() if it.key != WHOLE_RUN and it.relative_efficiency < GOOD_EFFICIENCY]
    worst = min(rated, key=lambda it: it.relative_efficiency, default=None)
    if not worst or (limit and limit.region.path[: len(worst.key.path)] == worst.key.path):
        return ""
    lost_s = worst.region.wall_s * (1 - worst.relative_efficiency)
    outcome = (
        f"but loses only {format_seconds(lost_s)}"
        if not limit or lost_s < limit.seconds
        else f"and loses {format_seconds(lost_s)} with the regions in it"
    )
    return f" {worst.key.name} scales worst, at {format_percent(worst.relative_efficiency)}, {outcome}."


def _verdict_at_one_size(runs: list[Entry]) -> str:
    baseline = runs[0]
    slowest, fastest = max(runs, key=_wall_s), min(runs, key=_wall_s)
    sentences = []
    if fastest.relative_efficiency > 1 / GOOD_EFFICIENCY:
        sentences.append(
            f"{fastest.label} is {format_number(fastest.relative_efficiency)} x as fast as {baseline.label}."
        )
    if limit := limit_of(slowest):
        slowdown = format_number(slowest.region.wall_s / baseline.region.wall_s if baseline.region.wall_s else None)
        sentences.append(
            f"{slowest.label} takes {slowdown} x as long as {baseline.label}, above all in {_explain(limit)}."
        )
    return " ".join(sentences) or f"Every run is within 5% of {baseline.label}."


def _wall_s(entry: Entry) -> float:
    return entry.region.wall_s


def _explain(loss: Loss) -> str:
    main = [cause for cause in loss.causes[:2] if cause[1] >= loss.causes[0][1] / 10]
    causes = " and ".join(f"{format_seconds(seconds)} in {name}" for name, seconds in main)
    return f"{loss.region.name}, which loses {causes}"


def cautions(comparison: Comparison) -> list[str]:
    """Reasons not to take the numbers at face value."""
    runs = comparison.runs
    notes = [f"{entry.label}: {loss}" for entry in runs for loss in entry.run.losses]
    if unrated := runs[len(comparison.rated) :]:
        notes.append(f"No efficiency is given for {_names(unrated)}, which did not finish.")
    if starved := [entry for entry in runs if entry.run.cpu_share < LEAST_CPU_SHARE]:
        notes.append(
            f"In {_names(starved)}, ranks were on a core for at most "
            f"{max(entry.run.cpu_share for entry in starved):.0%} of their time. If they shared cores, "
            "the times say little about scaling."
        )
    if len(programs := sorted({entry.run.job.name for entry in runs})) > 1:
        notes.append(f"These are runs of different programs: {', '.join(programs)}.")
    if beyond := [entry for entry in runs if entry.region.percents_of_peak["pct_peak_calc"] > 100]:
        notes.append(f"In {_names(beyond)}, CALC runs above the peak: the peak is too low, or the flops too many.")
    work = [
        entry.region.flops * entry.run.ranks / (entry.run.cores if comparison.weak else 1) for entry in comparison.rated
    ]
    if any(abs(flops - work[0]) > 0.25 * work[0] for flops in work):
        notes.append(
            f"The runs differ in flops per {comparison.unit}, which weak scaling takes to be fixed."
            if comparison.weak
            else "The runs differ in total flops. If the problem grows with the ranks, use --weak."
        )
    return notes


def _names(entries: list[Entry]) -> str:
    return counted(len(entries), "run") if len(entries) > 8 else ", ".join(entry.label for entry in entries)


def shown_regions(comparison: Comparison) -> list[Key]:
    """The longest regions and those that limit a run, in the order of the tree."""
    whole_s = {entry.run: entry.region.wall_s or math.inf for entry in comparison.runs}
    shares = {
        key: max(entry.region.wall_s / whole_s[entry.run] for entry in entries)
        for key, entries in comparison.regions.items()
    }
    if len(shares) == 2 or shares.get(OUTSIDE_REGIONS, 0) < 0.05:
        shares.pop(OUTSIDE_REGIONS, None)
    shown = {WHOLE_RUN, *sorted(shares, key=lambda key: -shares[key])[:MOST_REGIONS]}
    shown |= {limit.region for limit in map(limit_of, comparison.runs) if limit and limit.region in shares}
    return [key for key in comparison.regions if key in shown]


def hidden_note(comparison: Comparison, shown: list[Key]) -> str:
    hidden = len(comparison.regions.keys() - {*shown, OUTSIDE_REGIONS})
    return f"{counted(hidden, 'shorter region')} left out; --format json or csv lists all." if hidden else ""


def seconds_decimals(entries: list[Entry]) -> int:
    """The same for a whole table, so that its points line up: four digits of the longest time."""
    longest_s = max(entry.region.wall_s for entry in entries)
    return min(max(3 - math.floor(math.log10(longest_s or 1)), 1), 6)
