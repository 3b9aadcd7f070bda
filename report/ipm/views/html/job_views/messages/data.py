from ipm.analyses.message_sizes import size_distribution, transfer_times
from ipm.model.calls import Kind
from ipm.model.profile import Profile
from ipm.tables.records import named
from ipm.views.html.shared.encoding import Json, Limits, table

FAMILIES = {
    **dict.fromkeys((Kind.SEND, Kind.SENDRECV), "send"),
    **dict.fromkeys((Kind.RECEIVE, Kind.POST), "receive"),
    **dict.fromkeys((Kind.PUT, Kind.GET), "one-sided"),
}


def for_script(profile: Profile, region: int, _limits: Limits) -> Json:
    def transfers(between_nodes: bool) -> Json:
        times = transfer_times(profile, region, between_nodes)
        points = table({"size": times.size, "least": times.least_s, "mean": times.mean_s})
        return {"points": points, "latency": times.fit.latency_s, "bandwidth": times.fit.bandwidth_mb_per_s}

    found = size_distribution(profile, region)
    sizes = {
        "call": named([call.name for call in profile.calls], found.call),
        "family": named([FAMILIES.get(call.kind, "collective") for call in profile.calls], found.call),
        **{name: getattr(found, name) for name in ("size", "count", "seconds")},
    }
    return {"sizes": table(sizes), "within": transfers(False), "between": transfers(True)}
