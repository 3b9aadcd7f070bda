"""Calls, call sites and files."""

import numpy as np

from ipm.analyses.sites import chain_text
from ipm.model.columns import pick
from ipm.model.parts import MPI
from ipm.model.profile import Profile
from ipm.tables.calls import by_call
from ipm.tables.files import by_file
from ipm.tables.records import Columns, length
from ipm.tables.sites import by_site
from ipm.views.html.shared.encoding import Json, Limits, table


def _costs(shown: Columns) -> Columns:
    same = {name: shown[name] for name in ("call", "part", "count", "bytes", "seconds", "ranks")}
    return same | {
        "wait": np.where(shown["part"] == MPI, shown["wait_s"], 0),
        "most": shown["most_s"],
        "mostRank": shown["most_rank"],
    }


def calls(profile: Profile, region: int, limits: Limits) -> Json:
    found = by_call(profile, region)
    return table(length(found), **_costs(pick(found, slice(limits.rows))))


def sites(profile: Profile, region: int, limits: Limits) -> Json:
    found = by_site(profile, region)
    shown = pick(found, slice(limits.rows))
    sources = shown["source"]
    return table(
        length(found),
        place=[str(source.place) for source in sources],
        path=[source.place.file or source.place.module for source in sources],
        via=[" > ".join(source.routines) for source in sources],
        caller=[chain_text(source.called_from) for source in sources],
        **_costs(shown),
    )


def files(profile: Profile, region: int, limits: Limits) -> Json:
    found = by_file(profile, region)
    shown = pick(found, slice(limits.rows))
    return table(
        length(found),
        path=shown["path"],
        ranks=shown["ranks"],
        firstRank=shown["first_rank"],
        accesses=shown["reads"] + shown["writes"],
        read=shown["bytes_read"],
        written=shown["bytes_written"],
        reading=shown["read_s"],
        writing=shown["write_s"],
        metadata=shown["meta_s"],
    )
