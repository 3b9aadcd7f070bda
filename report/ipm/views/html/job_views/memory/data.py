from ipm.model.profile import Profile
from ipm.tables.memory import by_host, by_rank
from ipm.tables.records import named, spread
from ipm.views.html.shared.encoding import Json, Limits, table, thinned


def for_script(profile: Profile, _region: int, limits: Limits) -> Json | None:
    ranks = by_rank(profile)
    if (across := spread(ranks["bytes"], ranks["rank"])) is None:
        return None
    hosts = by_host(ranks)
    return {
        "spread": across,
        "ranks": table(ranks, thinned(ranks["bytes"], limits.columns)),
        "hosts": table(hosts | {"host": named(profile.hosts, hosts["host"])}, limits.rows),
    }
