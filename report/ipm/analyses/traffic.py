"""Who sends to whom: links between ranks and between nodes, their pattern, and what leaves the node."""

from dataclasses import dataclass

import numpy as np

from ipm.analyses.pattern import Pattern, name_pattern
from ipm.model.calls import Trait
from ipm.model.columns import Groups, Ints, Table
from ipm.model.profile import MAIN, NONE, Profile


@dataclass(frozen=True, eq=False)
class Links(Table):
    """One entry for each source and destination, in that order."""

    source: Ints
    dest: Ints
    count: Ints
    bytes: Ints

    def between(self, source: Ints, dest: Ints) -> "Links":
        """Adds up the links under new names for their two ends."""
        groups = Groups(source, dest)
        return Links(source[groups.member], dest[groups.member], groups.sum(self.count), groups.sum(self.bytes))


@dataclass(frozen=True)
class NodeSplit:
    within_bytes: int
    between_bytes: int


def rank_links(profile: Profile, region: int = MAIN) -> Links:
    """The traffic of a region and those nested in it, without that to other worlds."""
    sent = profile.sent
    chosen = profile.inside(region)[sent.region] & (sent.dest >= 0) & (sent.count > 0)
    sent = sent if chosen.all() else sent.where(chosen)
    return Links(sent.source, sent.dest, sent.count, sent.bytes).between(sent.source, sent.dest)


def node_links(profile: Profile, links: Links) -> Links:
    """The same traffic between positions in `profile.hosts`."""
    nodes = links.between(profile.host_of(links.source), profile.host_of(links.dest))
    return nodes.where((nodes.source != NONE) & (nodes.dest != NONE))


def node_split(nodes: Links) -> NodeSplit:
    within, known = int(nodes.bytes[nodes.source == nodes.dest].sum()), int(nodes.bytes.sum())
    return NodeSplit(within, known - within)


def alltoall_bytes(profile: Profile, region: int = MAIN) -> int:
    """What the Alltoall family sent, which is no part of the traffic."""
    rows = profile.rows
    chosen = np.flatnonzero(profile.rows_with(Trait.ALLTOALL) & profile.rows_inside(region) & (rows.comm_size != 1))
    # The size of the regular form is one rank's block; that of the v and w forms is all that is sent.
    regular = ~profile.rows_with(Trait.UNEVEN)[chosen]
    blocks = np.where(rows.comm_size[chosen] > 0, rows.comm_size[chosen], profile.job.ranks)
    return int((rows.bytes[chosen] * np.where(regular, blocks, 1)).sum())


def traffic_pattern(profile: Profile, region: int = MAIN, links: Links | None = None) -> Pattern:
    """The shape of a region's traffic, or all-to-all where such collectives move more than the traffic does.

    `links` are the region's `rank_links`, where the caller has them already.
    """
    links = rank_links(profile, region) if links is None else links
    if alltoall_bytes(profile, region) > links.bytes.sum():
        return Pattern("all-to-all")
    weight = links.bytes if links.bytes.any() else links.count
    return name_pattern(links.source, links.dest, weight.astype(np.float64))
