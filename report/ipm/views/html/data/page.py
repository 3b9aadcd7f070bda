"""All the data of one page, cut down until it fits."""

from dataclasses import asdict

import numpy as np

from ipm.analyses.breakdown import tree_order
from ipm.analyses.trust import is_terse
from ipm.model.columns import largest, pick
from ipm.model.machine import Machine
from ipm.model.profile import MAIN, Profile
from ipm.tables.breakdown import by_region
from ipm.views.html.data import calls, messages, ranks
from ipm.views.html.shared.encoding import Json, Limits, column, number, packed, table

MOST_BYTES = 2_500_000
MOST_HOST_NAMES = 4096


def page_data(profile: Profile, peak_gflops: float | None, machine: Machine | None, wanted: set[int]) -> Json | str:
    """The `wanted` regions come before longer ones, because the findings link to them."""
    limits = Limits()
    while True:
        data = packed(_collect(profile, peak_gflops, machine, wanted, limits))
        if not isinstance(data, str) or len(data) <= MOST_BYTES or limits == limits.halved():
            return data
        limits = limits.halved()


def _collect(profile: Profile, peak: float | None, machine: Machine | None, wanted: set[int], limits: Limits) -> Json:
    ranked = _by_importance(profile, wanted)
    detailed = ranked[1 : limits.detailed_regions]
    shared = limits.shared_by(len(detailed))
    return {
        "ranks": profile.job.ranks,
        "hostNames": column(profile.hosts[:MOST_HOST_NAMES]),
        "isTerse": is_terse(profile),
        "isIpm2": profile.job.format == 0,
        "hasThreads": bool(profile.rows.thread.any()),
        "peak": number(peak),
        "machine": machine and asdict(machine),
        "regions": _tree(profile, ranked, peak, limits),
        "details": {
            MAIN: _detail(profile, MAIN, limits),
            **{region: _detail(profile, region, shared) for region in detailed},
        },
        "memory": ranks.memory(profile, limits),
        "timeline": ranks.timeline(profile),
    }


def _by_importance(profile: Profile, wanted: set[int]) -> list[int]:
    """The whole run first, and no region before its parent."""
    if not profile.has_regions:
        return [MAIN]
    means = by_region(profile)
    ranked = {MAIN: None}
    for region in [*sorted(wanted), *largest(means["wall_s"] * means["ranks"]).tolist()]:
        lineage = []
        while region not in ranked:
            lineage.append(region)
            region = profile.regions[region].parent
        ranked.update(dict.fromkeys(reversed(lineage)))
    return list(ranked)


def _tree(profile: Profile, ranked: list[int], peak_gflops: float | None, limits: Limits) -> Json:
    listed = set(ranked[: limits.regions])
    order = np.array([region for region in tree_order(profile) if region in listed])
    means = pick(by_region(profile, peak_gflops), order)
    same = ("ranks", "entries", "open", "communication", "parallel", "flops", "gflops")
    columns = {
        "id": order,
        "label": [profile.regions[region].label for region in order],
        "parent": np.array([profile.regions[region].parent for region in order]),
        "cpu": means["cpu_s"],
        "balance": means["load_balance"],
        "ioBytes": means["io_bytes"],
        "ioRate": means["io_mb_per_s"],
        **{name: means[name] for name in (*same, "pct_peak", "pct_peak_calc", "pct_peak_calc_mpi")},
    }
    return table(len(ranked), **columns | ranks.time_columns(profile, means))


def _detail(profile: Profile, region: int, limits: Limits) -> Json:
    return {
        "balance": ranks.balance(profile, region, limits),
        "counters": ranks.counters(profile, region),
        "calls": calls.calls(profile, region, limits),
        "sites": calls.sites(profile, region, limits),
        "files": calls.files(profile, region, limits),
        "sizes": messages.sizes(profile, region),
        "within": messages.transfers(profile, region, between_nodes=False),
        "between": messages.transfers(profile, region, between_nodes=True),
        "traffic": messages.traffic(profile, region, limits),
    }
