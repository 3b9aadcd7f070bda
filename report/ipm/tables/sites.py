"""Calls by the place in the source that made them, over all ranks."""

from ipm.analyses.sites import chain_text, same_sites, sources
from ipm.model.columns import Mask
from ipm.model.profile import MAIN, NONE, Profile
from ipm.tables.calls import over_ranks
from ipm.tables.records import Columns, named


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    """Also has a row for each call's rows without a site."""
    sites = _summed(profile, MAIN, profile.rows_inside(MAIN))
    found = sites["source"]
    places = [source.place if source else None for source in found]
    return {
        "call": sites["call"],
        **{name: [getattr(place, name, None) for place in places] for name in ("function", "file", "line")},
        **{name: sites[name] for name in ("count", "bytes", "seconds", "wait_s")},
        "module": [place.module if place else None for place in places],
        "offset": [hex(place.offset) if place and place.offset else None for place in places],
        "routines": [" > ".join(source.routines) or None if source else None for source in found],
        "caller": [str(source.caller) if source and source.caller else None for source in found],
        "stack": [chain_text(source.frames) if source else None for source in found],
    }


def by_site(profile: Profile, region: int = MAIN) -> Columns:
    """The columns of `calls.over_ranks`, and each row's `source`."""
    return _summed(profile, region, profile.rows_inside(region) & (profile.rows.site != NONE))


def _summed(profile: Profile, region: int, chosen: Mask) -> Columns:
    sites = over_ranks(profile, region, chosen, same_sites(profile))
    return sites | {"source": named([*sources(profile), None], sites["site"])}
