"""Hardware counters and declared flops. A region includes those nested in it."""

from ipm.model.profile import MAIN, Profile
from ipm.tables.records import Columns, Record, spread, with_region_names


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    counters = profile.counters
    columns = {"rank": counters.rank, "region": counters.region, "counter": counters.name, "value": counters.value}
    return with_region_names(profile, columns)


def spreads(profile: Profile, region: int = MAIN) -> dict[str, Record | None]:
    """Each counter across the ranks."""
    counters = profile.counters.where(profile.counters.region == region)
    by_name = {name: counters.where(counters.name == name) for name in sorted(set(counters.name))}
    return {name: spread(same.value, same.rank) for name, same in by_name.items()}
