from ipm.analyses.message_sizes import calls_to_no_rank, ping_pong_latency_s, size_distribution, transfer_times
from ipm.model.calls import Call, Kind, Trait
from ipm.model.profile import Profile
from ipm.tables.records import named
from ipm.views.html.shared.encoding import Json, Limits, table

FAMILIES = {
    **dict.fromkeys((Kind.SEND, Kind.SENDRECV), "send"),
    **dict.fromkeys((Kind.RECEIVE, Kind.POST), "receive"),
    **dict.fromkeys((Kind.PUT, Kind.GET), "one-sided"),
}


def _family(call: Call) -> str:
    """The start of a persistent request has bytes only for a collective."""
    return "collective" if Trait.STARTS_PERSISTENT in call.traits else FAMILIES.get(call.kind, "collective")


def for_script(profile: Profile, region: int, _limits: Limits) -> Json:
    def transfers(between_nodes: bool) -> Json:
        times = transfer_times(profile, region, between_nodes)
        points = table({"size": times.size, "least": times.least_s, "mean": times.mean_s})
        fit = {"latency": times.fit.latency_s, "bandwidth": times.fit.bandwidth_mb_per_s}
        return {"points": points, **fit, "pingPong": ping_pong_latency_s(profile, region, between_nodes)}

    found = size_distribution(profile, region)
    sizes = {
        "call": named([call.name for call in profile.calls], found.call),
        "family": named([_family(call) for call in profile.calls], found.call),
        **{name: getattr(found, name) for name in ("size", "count", "seconds")},
    }
    left_out = calls_to_no_rank(profile, region)
    return {"sizes": table(sizes), "within": transfers(False), "between": transfers(True), "toNoRank": left_out}
