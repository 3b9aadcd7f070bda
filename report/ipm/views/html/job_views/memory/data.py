import numpy as np
from ipm.analyses.resources.memory import growth, limits, outlook
from ipm.base.text import format_duration
from ipm.model.columns import largest, pick
from ipm.model.profile import Profile
from ipm.tables.memory import by_host, by_rank, host_over_time, over_time
from ipm.tables.records import Columns, named, spread
from ipm.views.html.shared.encoding import Json, Limits, table, thinned

MOST_LINES = 32


def for_script(profile: Profile, _region: int, page: Limits) -> Json | None:
    ranks = by_rank(profile)
    if (across := spread(ranks["bytes"], ranks["rank"])) is None:
        return None
    hosts = by_host(profile)
    return {
        "spread": across,
        "ranks": table(ranks, thinned(ranks["bytes"], page.columns)),
        "hosts": table(hosts | {"host": named(profile.hosts, hosts["host"])}, page.rows),
        "course": _course(profile, ranks, int(hosts["host"][0])),
    }


def _course(profile: Profile, ranks: Columns, fullest: int) -> Json | None:
    points, growing = over_time(profile), growth(profile)
    if not len(points["rank"]):
        return None
    fastest = growing.where(largest(growing.bytes_per_s, 1))
    host = int(profile.host_of(fastest.rank)[0]) if len(fastest) else fullest
    rates = dict(zip(growing.rank.tolist(), growing.bytes_per_s.tolist(), strict=True))
    shown = np.union1d(ranks["rank"][thinned(ranks["bytes"], MOST_LINES)], fastest.rank)
    lines = [
        {"rank": rank, "rate": rates.get(rank), "points": table(pick(points, points["rank"] == rank))}
        for rank in np.intersect1d(shown, points["rank"]).tolist()
    ]
    limit, ahead = limits(profile).get(host), outlook(profile, host)
    return {
        "lines": lines,
        "rankCount": len(ranks["rank"]),
        "host": profile.hosts[host],
        "sum": table(host_over_time(profile, host)),
        "limit": limit and {"name": limit.name, "bytes": limit.bytes},
        "timeLeft": ahead and format_duration(ahead.seconds_left),
    }
