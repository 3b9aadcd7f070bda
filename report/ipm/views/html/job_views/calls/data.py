from ipm.analyses.sites import chain_text, lacks_of_lines
from ipm.model.profile import Profile
from ipm.tables.calls import by_call
from ipm.tables.records import Columns
from ipm.tables.sites import by_site
from ipm.views.html.shared.encoding import Json, Limits, table

MOST_NOTES = 3


def call_table(calls: Columns, limits: Limits) -> Json:
    names = ("call", "part", "count", "bytes", "seconds", "wait_s", "share", "most_s", "most_rank")
    return table({name: calls[name] for name in (*names, "to_no_rank", "to_no_rank_s")}, limits.rows)


def for_script(profile: Profile, region: int, limits: Limits) -> Json:
    found = by_site(profile, region)
    sites, sources = call_table(found, limits), found["source"][: limits.rows]
    sites["columns"] |= {
        "place": [str(source.place) for source in sources],
        "path": [source.place.file or source.place.module for source in sources],
        "via": [" > ".join(source.routines) for source in sources],
        "caller": [chain_text(source.called_from) for source in sources],
    }
    lacking = dict.fromkeys(source.place.module for source in sources if source.place.file is None)
    notes = list(filter(None, map(lacks_of_lines(profile).get, lacking)))[:MOST_NOTES]
    return {"calls": call_table(by_call(profile, region), limits), "sites": sites, "notes": notes}
