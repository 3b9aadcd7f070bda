"""A comparison as one table, with a row for each region of each run."""

from ipm.analyses.comparison.scaling import Comparison, Entry
from ipm.analyses.comparison.verdict import limit_of
from ipm.analyses.trust import absences
from ipm.tables.records import Columns, Record


def comparison_table(comparison: Comparison) -> Columns:
    rows = [_row(entry, comparison.parts) for entries in comparison.regions.values() for entry in entries]
    return {name: [row[name] for row in rows] for name in rows[0]}


def _row(entry: Entry, parts: list[str]) -> Record:
    region, limit = entry.region, limit_of(entry)
    without = ("pct_peak_without_region", "pct_peak_without_region_io", "pct_peak_without_region_io_mpi")
    return {
        "profile": str(entry.run.path),
        "ranks": entry.run.ranks,
        "cores": entry.run.cores,
        "region": entry.key.path[-1],
        "wall_s": region.wall_s,
        "relative_efficiency": entry.relative_efficiency,
        **{f"{part}_s": region.part_s.get(part, 0.0) for part in parts},
        "total_s": region.total_s,
        "io_mb_per_s": region.io_mb_per_s,
        "gflops": entry.gflops_steps[0],
        **region.percents_of_peak,
        **dict(zip(without, entry.percent_steps[1:], strict=True)),
        "load_balance": region.load_balance,
        "communication": region.communication,
        "compute_scaling": entry.compute_scaling,
        "limiting_region": limit.region.name if limit else None,
        "limiting_call": limit.causes[0][0] if limit else None,
        "limiting_call_loss_s": limit.causes[0][1] if limit else None,
        "parent": region.parent.path[-1] if region.parent else None,
        "region_path": entry.key.name,
        "absent": " ".join(absences(entry.run.job)) or None,
    }
