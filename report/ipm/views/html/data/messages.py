"""Message sizes and the traffic map."""

import numpy as np

from ipm.analyses.message_sizes import size_distribution, transfer_times
from ipm.analyses.traffic import Links, alltoall_bytes, node_links, node_split, rank_links, traffic_pattern
from ipm.model.calls import Kind
from ipm.model.columns import Ints
from ipm.model.profile import Profile
from ipm.views.html.data.encoding import Json, Limits, largest, number, table

FAMILIES = {
    **dict.fromkeys((Kind.SEND, Kind.SENDRECV), "send"),
    **dict.fromkeys((Kind.RECEIVE, Kind.POST), "receive"),
    **dict.fromkeys((Kind.PUT, Kind.GET), "one-sided"),
}
HEAVIEST_LINKS = 10


def sizes(profile: Profile, region: int) -> Json:
    found = size_distribution(profile, region)
    return table(
        call=[profile.calls[call] for call in found.call],
        family=[FAMILIES.get(kind, "collective") for kind in profile.call_kinds[found.call].tolist()],
        size=found.size,
        count=found.count,
        bytes=found.bytes,
        seconds=found.seconds,
    )


def transfers(profile: Profile, region: int, between_nodes: bool) -> Json:
    times = transfer_times(profile, region, between_nodes)
    fit = times.fit
    points = table(size=times.size, least=times.least_s, mean=times.mean_s)
    return {"points": points, "latency": number(fit.latency_s), "bandwidth": number(fit.bandwidth_mb_per_s)}


def traffic(profile: Profile, region: int, limits: Limits) -> Json:
    links = rank_links(profile, region)
    pattern = traffic_pattern(profile, region, links)
    nodes = node_links(profile, links)
    split = node_split(nodes)
    hosts = len(profile.hosts)
    return {
        "pattern": str(pattern),
        "shuffled": pattern.name.endswith("grid") and not pattern.sides,
        "alltoall": alltoall_bytes(profile, region),
        "bytes": int(links.bytes.sum()),
        "count": int(links.count.sum()),
        "within": split.within_bytes,
        "between": split.between_bytes,
        "heaviest": table(**vars(links.where(largest(links.bytes, HEAVIEST_LINKS)))),
        "ranks": _map(links, profile.job.ranks, limits.cells),
        "nodes": _map(nodes, hosts, limits.cells // 4 + 1) if hosts > 1 else None,
    }


def _map(links: Links, size: int, most_cells: int) -> Json:
    """The cells that have traffic, row by row, each as its distance from the last. Too many are joined into blocks."""
    block = 1
    while len(links) > most_cells:
        links, block = links.between(links.source // 2, links.dest // 2), 2 * block
    side = -(-size // block)
    gaps = np.diff(links.source.astype(np.int64) * side + links.dest, prepend=0)
    cells = {"gap": gaps, "bytes": _three_digits(links.bytes), "count": _three_digits(links.count)}
    return {"size": size, "block": block, **{name: values.tolist() for name, values in cells.items()}}


def _three_digits(values: Ints) -> Ints:
    unit = 10 ** (np.log10(values.clip(1)).astype(np.int64) - 2).clip(0)
    rounded: Ints = (values + unit // 2) // unit * unit
    return rounded
