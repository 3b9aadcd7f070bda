"""A comparison as one table, with a row for each region of each run."""

from collections.abc import Callable

from ipm.analyses.comparison.scaling import Comparison, Entry
from ipm.analyses.comparison.verdict import limit_of
from ipm.tables import Columns, Value

_COLUMNS: dict[str, Callable[[Entry], Value]] = {
    "profile": lambda entry: str(entry.run.path),
    "ranks": lambda entry: entry.run.ranks,
    "region": lambda entry: entry.key.path[-1],
    "wall_s": lambda entry: entry.region.wall_s,
    "relative_efficiency": lambda entry: entry.relative_efficiency,
    "lbst_s": lambda entry: entry.region.lbst_s,
    "mpi_s": lambda entry: entry.region.mpi_s,
    "io_s": lambda entry: entry.region.io_s,
    "calc_s": lambda entry: entry.region.calc_s,
    "total_s": lambda entry: entry.region.total_s,
    "io_mb_per_s": lambda entry: entry.region.io_mb_per_s,
    "gflops": lambda entry: entry.gflops_ladder[0],
    "pct_peak": lambda entry: entry.region.percents_of_peak["pct_peak"],
    "pct_peak_calc": lambda entry: entry.region.percents_of_peak["pct_peak_calc"],
    "pct_peak_calc_mpi": lambda entry: entry.region.percents_of_peak["pct_peak_calc_mpi"],
    "pct_peak_without_region": lambda entry: entry.percent_ladder[1],
    "pct_peak_without_region_io": lambda entry: entry.percent_ladder[2],
    "pct_peak_without_region_io_mpi": lambda entry: entry.percent_ladder[3],
    "load_balance": lambda entry: entry.region.load_balance,
    "communication": lambda entry: entry.region.communication,
    "compute_scaling": lambda entry: entry.compute_scaling,
    "limiting_region": lambda entry: limit.region.name if (limit := limit_of(entry)) else None,
    "limiting_call": lambda entry: limit.causes[0][0] if (limit := limit_of(entry)) else None,
    "limiting_call_loss_s": lambda entry: limit.causes[0][1] if (limit := limit_of(entry)) else None,
    "parent": lambda entry: entry.region.parent.path[-1] if entry.region.parent else None,
    "region_path": lambda entry: entry.key.name,
}


def comparison_table(comparison: Comparison) -> Columns:
    entries = [entry for entries in comparison.regions.values() for entry in entries]
    return {name: [value(entry) for entry in entries] for name, value in _COLUMNS.items()}
