"""A comparison for the terminal."""

import textwrap

from ipm.analyses.comparison.causes import matched_causes
from ipm.analyses.comparison.functions import MOST_COMPARED, matched_functions
from ipm.analyses.comparison.scaling import Comparison, Entry
from ipm.analyses.comparison.variations import variations
from ipm.analyses.comparison.verdict import cautions, hidden_note, limit_of, seconds_decimals, shown_regions, verdict
from ipm.base.text import UNKNOWN, format_number, format_percent, printable
from ipm.views.text.aligned import aligned

PERCENTS_OF_PEAK = {"peak": "pct_peak", "CALC": "pct_peak_calc", "+MPI": "pct_peak_calc_mpi"}
WIDTH = 100
MOST_VARIATIONS = 4


def summary_text(comparison: Comparison) -> str:
    runs = comparison.runs
    limits = [limit_of(entry) for entry in runs]
    columns = {
        "seconds": [format_number(entry.region.wall_s) for entry in runs],
        "efficiency": [format_percent(entry.relative_efficiency) for entry in runs],
        "limit": [f"{limit.causes[0][0]} in {limit.region.name}" if limit else UNKNOWN for limit in limits],
    }
    sentences = [
        verdict(comparison),
        *_variation_sentences(comparison),
        *(f"Caution: {caution}" for caution in cautions(comparison)),
    ]
    return f"{_paragraphs(sentences)}\n\n{_table('run', runs, columns)}"


def _variation_sentences(comparison: Comparison) -> list[str]:
    """Where only their names tell the runs apart, the verdict has said it."""
    named = [it for it in variations(comparison) if it.after != it.pairs[0].after.label]
    return [variation.sentence for variation in named[:MOST_VARIATIONS]]


def regions_text(comparison: Comparison) -> str:
    shown = shown_regions(comparison)
    notes = [f"Seconds and MB/s are means per rank. Efficiency is against {comparison.runs[0].label}."]
    if with_flops := [entry for entry in comparison.runs if entry.region.flops > 0]:
        notes.append(
            "Percents of peak are over the total time, over CALC, and over CALC + MPI."
            if any(entry.run.peak_gflops for entry in with_flops)
            else "For percents of peak, give --machine or --peak-gflops."
        )
    notes.append(hidden_note(comparison, shown))
    tables = [_region_table(comparison.regions[key], comparison.parts) for key in shown]
    return "\n\n".join([_cause_table(comparison.runs), *tables, *_function_table(comparison.runs), _paragraphs(notes)])


def _cause_table(runs: list[Entry]) -> str:
    decimals = seconds_decimals(runs)
    found = matched_causes([entry.run.cause_s for entry in runs])
    return _table("by cause", runs, {row.title: [f"{it:.{decimals}f}" for it in row.seconds] for row in found})


def _function_table(runs: list[Entry]) -> list[str]:
    found = matched_functions([entry.run.functions for entry in runs])[:MOST_COMPARED]
    header = [*(entry.label for entry in runs), "function (CPU seconds in CALC)"]
    rows = [[*map(format_number, row.seconds), f"{row.function} ({row.module})"] for row in found]
    return ["\n".join(aligned([header, *rows], {len(runs)}))] if rows else []


def _region_table(entries: list[Entry], parts: list[str]) -> str:
    regions = [entry.region for entry in entries]
    times = {part.upper(): [each.part_s.get(part, 0) for each in regions] for part in parts}
    times["total"] = [each.total_s for each in regions]
    if any(each.wall_s > 1.05 * each.total_s for each in regions):
        times["slowest"] = [each.wall_s for each in regions]
    decimals = seconds_decimals(entries)
    columns = {name: [f"{seconds:.{decimals}f}" for seconds in column] for name, column in times.items()}
    rates = {"MB/s": [format_number(each.io_mb_per_s) for each in regions]}
    for name, field in PERCENTS_OF_PEAK.items():
        rates[f"%{name}"] = [format_percent(each.percents_of_peak[field] / 100) for each in regions]
    columns |= {name: cells for name, cells in rates.items() if set(cells) != {UNKNOWN}}
    columns["efficiency"] = [format_percent(entry.relative_efficiency) for entry in entries]
    return _table(f"[{entries[0].key.name}]", entries, columns)


def _table(title: str, entries: list[Entry], columns: dict[str, list[str]]) -> str:
    if any(entry.run.cores != entry.run.ranks for entry in entries):
        columns = {"cores": [f"{entry.run.cores:,}" for entry in entries]} | columns
    header = [title, "ranks", *columns]
    cells = zip(entries, *columns.values(), strict=True)
    rows = [[entry.label, f"{entry.run.ranks:,}", *rest] for entry, *rest in cells]
    return "\n".join(aligned([header, *rows], {0, len(header) - 1} if "limit" in columns else {0}))


def _paragraphs(sentences: list[str]) -> str:
    return "\n".join(textwrap.fill(printable(text), WIDTH, break_on_hyphens=False) for text in sentences if text)
