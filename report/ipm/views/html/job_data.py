"""The data for the job page's scripts, cut down until it fits."""

from dataclasses import asdict

import numpy as np

from ipm.analyses.breakdown import tree_order
from ipm.analyses.resources.threads import thread_efficiency
from ipm.analyses.trust import is_terse
from ipm.model.columns import largest
from ipm.model.machine import Machine
from ipm.model.profile import MAIN, Profile
from ipm.tables.breakdown import by_region
from ipm.views.html.job_views import VIEWS
from ipm.views.html.shared.encoding import Json, Limits, packed, plain, table

MOST_BYTES = 2_500_000
MOST_HOST_NAMES = 4096


def page_data(profile: Profile, peak_gflops: float | None, machine: Machine | None, wanted: set[int]) -> Json | str:
    """The `wanted` regions come before longer ones, because the findings link to them."""
    limits = Limits()
    while True:
        data = packed(plain(_collect(profile, peak_gflops, machine, wanted, limits)))
        if not isinstance(data, str) or len(data) <= MOST_BYTES or limits == limits.halved():
            return data
        limits = limits.halved()


def _collect(profile: Profile, peak: float | None, machine: Machine | None, wanted: set[int], limits: Limits) -> Json:
    ranked = _by_importance(profile, wanted)
    detailed = ranked[: limits.detailed_regions]
    shared = limits.shared_by(len(detailed) - 1)
    return {
        "hostNames": profile.hosts[:MOST_HOST_NAMES],
        "isTerse": is_terse(profile),
        "isIpm2": profile.job.format == 0,
        "hasThreads": bool(profile.rows.thread.any()),
        "peak": peak,
        "machine": machine and asdict(machine),
        "regions": _tree(profile, ranked, peak, limits),
        "views": {region: _views(profile, region, limits if region == MAIN else shared) for region in detailed},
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
    names = {name: np.array([getattr(it, name) for it in profile.regions], object) for name in ("label", "parent")}
    columns = by_region(profile, peak_gflops) | names | {"id": np.arange(len(profile.regions))}
    columns["threads"] = thread_efficiency(profile)
    return table(columns, order) | {"total": len(ranked)}


def _views(profile: Profile, region: int, limits: Limits) -> Json:
    views = (view for view in VIEWS if view.by_region or region == MAIN)
    return {view.name: view.data("for_script", profile, region, limits) for view in views}
