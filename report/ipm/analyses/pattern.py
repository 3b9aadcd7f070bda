"""Names the shape of the graph of who sends to whom."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ipm.model.columns import Floats, Groups, Ints

# A shape is named when this share of the links fits it.
FIT = 0.9
# Links lighter than these shares of the usual link are left out in turn, until a shape shows.
LIGHT_LINKS = (0.01, 0.1, 0.3)


@dataclass(frozen=True)
class Pattern:
    """`name` is one of none, pairs, chain, ring, 2-D grid, 3-D grid, all-to-all, hub and irregular."""

    name: str
    # A grid's sides, the one along which ranks are consecutive first. Empty if the ranks are not in grid order.
    sides: tuple[int, ...] = ()
    hub: int | None = None

    def __str__(self) -> str:
        if self.sides:
            return self.name + ", " + " x ".join(map(str, self.sides))
        return self.name if self.hub is None else f"hub around rank {self.hub}"


def name_pattern(source: Ints, dest: Ints, weight: Floats) -> Pattern:
    """Direction and sends to oneself are ignored, and so are ranks that take no part."""
    low, high, weight = _links(source, dest, weight)
    if not len(weight):
        return Pattern("none")
    ordered = np.sort(weight)
    usual = ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)]
    for share in LIGHT_LINKS:
        heavy = weight >= share * usual
        if pattern := _shape(low[heavy], high[heavy]):
            return pattern
    return Pattern("irregular")


def _links(source: Ints, dest: Ints, weight: Floats) -> tuple[Ints, Ints, Floats]:
    """Each pair of ranks once, the lower first, with the weight of both directions."""
    kept = (source != dest) & (weight > 0)
    low, high = np.minimum(source, dest)[kept], np.maximum(source, dest)[kept]
    pairs = Groups(low, high)
    return low[pairs.member], high[pairs.member], pairs.sum(weight[kept])


def _shape(low: Ints, high: Ints) -> Pattern | None:
    ends = np.concatenate([low, high])
    same = Groups(ends)
    ranks, degree = ends[same.member], same.size()
    low, high = np.split(same.index, 2)
    count, links, most = len(ranks), len(low), int(degree.max())
    if most == 1:
        return Pattern("pairs")
    # Three ranks in a line are a chain when the middle one is in the middle.
    if most >= FIT * links and (count > 3 or degree[1] == 1):
        return Pattern("hub", hub=int(ranks[degree.argmax()]))
    if count > 3 and links >= FIT * count * (count - 1) / 2:
        return Pattern("all-to-all")
    if sides := _grid_sides(low, high, count):
        return Pattern(f"{len(sides)}-D grid", sides)
    if most == 2:
        return Pattern("ring" if links == count else "chain")
    if most <= 6 and _made_of_squares(low, high, count):
        return Pattern("2-D grid" if most <= 4 else "3-D grid")
    return None


def _grid_sides(low: Ints, high: Ints, count: int) -> tuple[int, ...]:
    """The grid, with its ranks in order, that fits the links best."""
    links_at = np.bincount(high - low, minlength=count)
    best, best_score = tuple[int, ...](), 0.0
    for sides in _factorings(count):
        strides = [math.prod(sides[:axis]) for axis in range(len(sides))]
        inner = [count - count // side for side in sides]
        if all(links_at[stride] >= FIT * needed for stride, needed in zip(strides, inner, strict=True)):
            score = _share_in_grid(low, high, sides, strides)
            if score >= FIT and score > best_score:
                best, best_score = sides, score
    return best


def _factorings(count: int) -> Iterator[tuple[int, ...]]:
    divisors = [side for side in range(2, count // 2 + 1) if count % side == 0]
    for first in divisors:
        yield first, count // first
    for first in divisors:
        for second in divisors:
            if count % (first * second) == 0 and first * second < count:
                yield first, second, count // (first * second)


def _share_in_grid(low: Ints, high: Ints, sides: tuple[int, ...], strides: list[int]) -> float:
    """The share of links that join neighbours, across the edges too."""
    count = math.prod(sides)
    apart = np.abs(
        np.array([low // stride % side - high // stride % side for side, stride in zip(sides, strides, strict=True)])
    )
    apart = np.minimum(apart, np.array(sides)[:, None] - apart)
    # Where no side is longer than three, every rank touches every other by a corner.
    neighbours = apart.max(axis=0) <= 1 if max(sides) > 3 else apart.sum(axis=0) <= 1
    # Some programs wrap from the end of one row to the start of the next.
    helical = np.isin(high - low, [*strides, *(count - stride for stride in strides)])
    return float(max(neighbours.mean(), helical.mean()))


def _made_of_squares(low: Ints, high: Ints, count: int) -> bool:
    """In a grid, however it is numbered, each link is a side of a square and of no triangle."""
    near: list[set[int]] = [set() for _ in range(count)]
    links = list(zip(low.tolist(), high.tolist(), strict=True))
    for one, other in links:
        near[one].add(other)
        near[other].add(one)
    fitting = sum(
        near[one].isdisjoint(near[other])
        and any(len(near[corner] & near[other]) == 2 for corner in near[one] - {other})
        for one, other in links
    )
    return fitting >= FIT * len(links)
