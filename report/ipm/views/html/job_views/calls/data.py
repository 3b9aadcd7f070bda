import numpy as np
from ipm.analyses.sites import chain_text
from ipm.model.parts import MPI
from ipm.model.profile import Profile
from ipm.tables.calls import by_call
from ipm.tables.records import Columns
from ipm.tables.sites import by_site
from ipm.views.html.shared.encoding import Json, Limits, table


def call_table(calls: Columns, limits: Limits) -> Json:
    """Only the waiting within MPI is shown as such, since a barrier is all waiting."""
    names = ("call", "part", "count", "bytes", "seconds", "share", "most_s", "most_rank")
    waiting = {"wait_s": np.where(calls["part"] == MPI, calls["wait_s"], 0)}
    return table({name: calls[name] for name in names} | waiting, limits.rows)


def for_script(profile: Profile, region: int, limits: Limits) -> Json:
    found = by_site(profile, region)
    sites, sources = call_table(found, limits), found["source"][: limits.rows]
    sites["columns"] |= {
        "place": [str(source.place) for source in sources],
        "path": [source.place.file or source.place.module for source in sources],
        "via": [" > ".join(source.routines) for source in sources],
        "caller": [chain_text(source.called_from) for source in sources],
    }
    return {"calls": call_table(by_call(profile, region), limits), "sites": sites}
