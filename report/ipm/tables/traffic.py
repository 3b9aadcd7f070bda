"""Messages and bytes between ranks."""

from typing import NamedTuple

from ipm.analyses.pattern import Pattern
from ipm.analyses.traffic import Links, NodeSplit, alltoall_bytes, node_links, node_split, rank_links, traffic_pattern
from ipm.model.columns import Groups, pick
from ipm.model.profile import MAIN, Profile
from ipm.tables.records import Columns, with_region_names


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    sent = profile.sent
    same = Groups(sent.region, sent.source, sent.dest)
    sums = {"count": same.sum(sent.count), "bytes": same.sum(sent.bytes)}
    return with_region_names(profile, pick(vars(sent), same.member) | sums)


class RegionTraffic(NamedTuple):
    ranks: Links
    nodes: Links
    messages: int
    bytes: int
    split: NodeSplit
    alltoall_bytes: int
    pattern: Pattern


def in_region(profile: Profile, region: int = MAIN) -> RegionTraffic:
    ranks = rank_links(profile, region)
    nodes, pattern = node_links(profile, ranks), traffic_pattern(profile, region, ranks)
    sums = int(ranks.count.sum()), int(ranks.bytes.sum())
    return RegionTraffic(ranks, nodes, *sums, node_split(nodes), alltoall_bytes(profile, region), pattern)
