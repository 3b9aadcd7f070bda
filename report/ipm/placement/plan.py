"""A profile's present placement, a better one, and the files that launchers take."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ipm.analyses.trust import is_terse
from ipm.base.errors import InputError
from ipm.model.columns import Ints
from ipm.model.profile import Profile, Traffic
from ipm.placement.graph import Graph
from ipm.placement.partition import partition

MOST_UNSEEN = 1 << 16  # a plan takes memory for every rank, also for those that the file merely claims


@dataclass(frozen=True)
class Plan:
    proposed: Ints  # the node of each rank
    as_run: bool  # whether "before" is the job's own placement, and not blocks of consecutive ranks
    total_bytes: int
    off_node_bytes_before: int
    off_node_bytes_after: int

    @property
    def nodes(self) -> int:
        return int(self.proposed.max()) + 1


def plan(profile: Profile, per_node: int) -> Plan:
    if profile.job.format == 0 and is_terse(profile):
        raise InputError(f"{profile.path}: this terse log does not say who sent to whom; run with IPM_LOG=full")
    ranks, held = profile.job.ranks, len(profile.tasks)
    if ranks - held > max(held, MOST_UNSEEN):
        raise InputError(f"{profile.path}: it holds only {held:,} of {ranks:,} ranks, too few to place them all")
    sent = profile.sent.where(profile.sent.dest >= 0)
    ran = placement_as_run(profile, per_node)
    present = np.arange(ranks) // per_node if ran is None else ran
    proposed = partition(Graph.of_traffic(ranks, sent.source, sent.dest, sent.bytes), per_node, present)
    before, after = off_node_bytes(sent, present), off_node_bytes(sent, proposed)
    if after >= before:
        proposed, after = present, before
    return Plan(by_first_rank(proposed), ran is not None, sum(sent.bytes.tolist()), before, after)


def placement_as_run(profile: Profile, per_node: int) -> Ints | None:
    """None unless the job ran on nodes of the size asked for: on others, its off-node bytes do not compare."""
    ranks_on = np.bincount(profile.tasks.host)
    fits = len(ranks_on) == -(-profile.job.ranks // per_node) and ranks_on.max() <= per_node
    return by_first_rank(profile.tasks.host) if fits and not profile.job.absent else None


def off_node_bytes(sent: Traffic, node: Ints) -> int:
    """Summed in Python's integers, which a whole job's bytes cannot overflow."""
    return int(sum(sent.bytes[node[sent.source] != node[sent.dest]].tolist()))


def by_first_rank(node: Ints) -> Ints:
    """Renumbers nodes so that rank 0 is on node 0, and so on."""
    _, first_rank, index = np.unique(node, return_index=True, return_inverse=True)
    return first_rank.argsort().argsort()[index]


def host_file(hosts: list[str]) -> str:
    """For Hydra's -machinefile and Slurm's SLURM_HOSTFILE alike: line i names the host of rank i."""
    return "".join(f"{host}\n" for host in hosts)


def rank_file(hosts: list[str], threads: int) -> str:
    """For Open MPI, which also wants each rank's cores."""
    taken: Counter[str] = Counter()
    lines = []
    for rank, host in enumerate(hosts):
        first = taken[host]
        taken[host] += threads
        cores = f"{first}-{first + threads - 1}" if threads > 1 else first
        lines.append(f"rank {rank}={host} slot={cores}\n")
    return "".join(lines)
