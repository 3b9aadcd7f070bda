"""Partition a graph into parts of an exact size.

METIS balances parts only roughly, so it is asked for one bisection at a time, and each is then made exact.
"""

from collections.abc import Callable

import numpy as np
import pymetis

from ipm.model.columns import Ints
from ipm.placement.graph import Graph

# METIS adds weights in integers that some builds keep to 32 bits.
WEIGHT_SUM = 2**29
# A bisection is tried up to MOST_TRIES times; graphs of more than EDGE_BUDGET / MOST_TRIES edges get fewer tries.
MOST_TRIES = 24
EDGE_BUDGET = 1_000_000
REFINING_PASSES = 4
PAIRS_PER_NODE = 3


def partition(graph: Graph, per_node: int, present: Ints) -> Ints:
    """The node of each vertex. Every node holds `per_node` vertices, but for one that takes the remainder."""
    nodes = -(-len(graph) // per_node)
    if nodes == 1 or per_node == 1 or not len(graph.weights):
        return present
    tries = int(np.clip(EDGE_BUDGET // len(graph.weights), 2, MOST_TRIES))
    shares = [halves] if nodes & (nodes - 1) == 0 else [halves, smallest_factor]
    starts = [divide(graph, per_node, share, tries) for share in shares]
    if np.count_nonzero(np.bincount(present) != per_node) <= 1:
        starts.insert(0, present)
    return refine(graph, min(starts, key=graph.cut), tries)


def halves(nodes: int) -> int:
    return nodes // 2


def smallest_factor(nodes: int) -> int:
    """Nine nodes split 3 + 6, not 4 + 5, so that a grid can be cut along straight lines."""
    factor = next(factor for factor in range(2, nodes + 1) if nodes % factor == 0)
    return nodes // factor * (factor // 2)


def divide(graph: Graph, per_node: int, share: Callable[[int], int], tries: int) -> Ints:
    """Recursive bisection; `share` says how many of the nodes go to the first side."""
    nodes = -(-len(graph) // per_node)
    node = np.zeros(len(graph), dtype=np.int64)
    if nodes > 1:
        side = bisect(graph, share(nodes) * per_node, tries)
        for which, first_node in enumerate([0, share(nodes)]):
            vertices = np.flatnonzero(side == which)
            node[vertices] = first_node + divide(graph.among(vertices), per_node, share, tries)
    return node


def bisect(graph: Graph, first: int, tries: int) -> Ints:
    """Side 0 or 1 for each vertex, with exactly `first` of them on side 0."""
    if not len(graph.weights):
        return (np.arange(len(graph)) >= first).astype(np.int64)
    share = first / len(graph)
    _, side = pymetis.part_graph(
        2,
        pymetis.CSRAdjacency(graph.starts.astype(np.int64), graph.neighbours.astype(np.int64)),
        eweights=np.ceil(graph.weights * (WEIGHT_SUM / graph.weights.sum())).astype(np.int64),
        tpwgts=[share, 1 - share],
        recursive=True,
        options=pymetis.Options(ncuts=tries, ufactor=1, seed=1),
    )
    return balance(graph, np.array(side, dtype=np.int64), first)


def balance(graph: Graph, side: Ints, first: int) -> Ints:
    """Moves the vertices that cost least, one at a time, until side 0 holds `first`."""
    excess = len(graph) - int(side.sum()) - first
    if excess == 0:
        return side
    full = 0 if excess > 0 else 1
    pull = np.where(side[graph.neighbours] == full, -graph.weights, graph.weights)
    gain = np.where(side == full, np.bincount(graph.origins, pull, len(graph)), -np.inf)
    for _ in range(abs(excess)):
        vertex = gain.argmax()
        side[vertex], gain[vertex] = 1 - full, -np.inf
        edges = slice(graph.starts[vertex], graph.starts[vertex + 1])
        gain[graph.neighbours[edges]] += 2 * graph.weights[edges]
    return side


def refine(graph: Graph, node: Ints, tries: int) -> Ints:
    """Bisects pairs of nodes anew, which mends what an early cut got wrong."""
    node = node.copy()
    members = np.split(np.argsort(node, kind="stable"), np.cumsum(np.bincount(node))[:-1])
    unsettled = set(range(len(members)))
    for _ in range(REFINING_PASSES):
        pairs = [pair for pair in busiest_pairs(graph, node) if unsettled.intersection(pair)]
        unsettled = set()
        for one, other in pairs:
            vertices = np.union1d(members[one], members[other])
            both = graph.among(vertices)
            side = bisect(both, len(members[one]), tries // 2)
            if both.cut(side) < both.cut(node[vertices]):
                members[one], members[other] = vertices[side == 0], vertices[side == 1]
                node[vertices] = np.where(side == 0, one, other)
                unsettled |= {one, other}
    return node


def busiest_pairs(graph: Graph, node: Ints) -> list[tuple[int, int]]:
    nodes = int(node.max()) + 1
    near, far = node[graph.origins], node[graph.neighbours]
    crossing = near < far
    pairs, pair = np.unique(near[crossing] * nodes + far[crossing], return_inverse=True)
    busiest = np.argsort(-np.bincount(pair, graph.weights[crossing]), kind="stable")[: PAIRS_PER_NODE * nodes]
    return [divmod(int(code), nodes) for code in pairs[busiest]]
