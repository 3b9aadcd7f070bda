"""The traffic between ranks as an undirected graph."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ipm.model.columns import Floats, Ints


@dataclass(frozen=True)
class Graph:
    """Compressed rows, as METIS takes them: each edge stands twice, once for each of its ends."""

    starts: Ints
    neighbours: Ints
    weights: Floats

    @classmethod
    def of_traffic(cls, ranks: int, source: Ints, dest: Ints, size: Ints) -> Graph:
        keep = (source != dest) & (size > 0)
        source, dest, size = source[keep].astype(np.int64), dest[keep].astype(np.int64), size[keep]
        pairs, pair = np.unique(np.concatenate([source * ranks + dest, dest * ranks + source]), return_inverse=True)
        weights = np.bincount(pair, np.concatenate([size, size])).astype(np.float64)
        return cls(np.searchsorted(pairs // ranks, np.arange(ranks + 1)), pairs % ranks, weights)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def origins(self) -> Ints:
        """The vertex at the near end of each edge."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def cut(self, part: Ints) -> float:
        """The weight of the edges whose ends lie in different parts."""
        return float(self.weights[part[self.origins] != part[self.neighbours]].sum()) / 2

    def among(self, vertices: Ints) -> Graph:
        """The subgraph of the sorted `vertices`, renumbered from 0, at a cost that follows their edges alone."""
        degrees = self.starts[vertices + 1] - self.starts[vertices]
        ends = np.cumsum(degrees)
        edges = np.repeat(self.starts[vertices + 1] - ends, degrees) + np.arange(ends[-1])
        far = self.neighbours[edges]
        position = np.minimum(np.searchsorted(vertices, far), len(vertices) - 1)
        inside = vertices[position] == far
        kept = np.concatenate([[0], np.cumsum(inside)])
        return Graph(kept[np.concatenate([[0], ends])], position[inside], self.weights[edges[inside]])
