import numpy as np
from ipm.model.columns import Ints, largest
from ipm.model.profile import Profile
from ipm.tables import breakdown
from ipm.tables.records import Columns, named
from ipm.views.html.shared.encoding import Json, Limits, table, thinned

OUTLIERS = 5


def for_script(profile: Profile, region: int, limits: Limits) -> Json:
    ranks = breakdown.by_rank(profile, region)
    by_work = largest(ranks["useful_s"])

    def listed(times: Columns, shown: Ints | int) -> Json:
        columns = {name: column for name, column in times.items() if name != "cpu_s"}
        return table(columns | {"host": named(profile.hosts, times["host"])}, shown)

    data = {
        "spreads": {name: spread for name, spread in breakdown.spreads(ranks).items() if spread and spread["most"] > 0},
        "ranks": listed(ranks, thinned(ranks["useful_s"], limits.columns)),
        "hosts": listed(breakdown.by_host(ranks), limits.rows),
    }
    if len(by_work) > 2 * OUTLIERS:
        data["outliers"] = listed(ranks, np.append(by_work[:OUTLIERS], by_work[-OUTLIERS:]))
    return data
