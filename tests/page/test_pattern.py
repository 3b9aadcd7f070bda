"""Known communication graphs get their names."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.analyses.pattern import Pattern, name_pattern

quick = settings(derandomize=True, deadline=None, max_examples=60)


def named(links, weights=None):
    source, dest = np.array(links, dtype=np.int64).reshape(-1, 2).T
    return name_pattern(source, dest, np.array(weights or [1000.0] * len(links), dtype=float))


def grid(sides, periodic=True, corners=False):
    steps = [step for step in itertools.product((-1, 0, 1), repeat=len(sides)) if corners or np.abs(step).sum() == 1]
    links = set()
    for here, step in itertools.product(np.ndindex(*sides), steps):
        there = np.add(here, step)
        if periodic or all(0 <= at < side for at, side in zip(there, sides, strict=True)):
            links.add(tuple(int(np.ravel_multi_index(at, sides, mode="wrap", order="F")) for at in (here, there)))
    return sorted(links)


def renumbered(links, seed):
    order = np.random.default_rng(seed).permutation(np.max(links) + 1)
    return order[np.array(links)].tolist()


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ([], "none"),
        ([(0, 0), (1, 1)], "none"),
        ([(0, 1), (1, 0)], "pairs"),
        ([(0, 4), (1, 5), (2, 6), (3, 7)], "pairs"),
        ([(0, 1), (1, 2)], "chain"),
        (grid([9], periodic=False), "chain"),
        ([(0, 1), (1, 2), (2, 0)], "ring"),
        ([(0, 1), (1, 2), (2, 3), (3, 0)], "ring"),
        (grid([2, 2]), "2-D grid, 2 x 2"),
        ([(1, 0), (2, 0)], "hub around rank 0"),
        ([(rank, 5) for rank in range(40)], "hub around rank 5"),
        (list(itertools.permutations(range(4), 2)), "all-to-all"),
        (list(itertools.permutations(range(27), 2)), "all-to-all"),
        (grid([6, 5], corners=True), "2-D grid, 6 x 5"),
        (grid([4, 5, 4], corners=True), "3-D grid, 4 x 5 x 4"),
        ([(rank, (rank + step) % 16) for rank in range(16) for step in (1, -1, 4, -4)], "2-D grid, 4 x 4"),
        ([(rank, (rank - 1) // 2) for rank in range(1, 31)], "irregular"),
    ],
)
def test_known_graphs(links, expected):
    assert str(named(links)) == expected


@quick
@given(st.lists(st.integers(2, 7), min_size=2, max_size=3), st.booleans())
def test_a_grid_in_rank_order_gives_its_sides(sides, periodic):
    assert named(grid(sides, periodic)) == Pattern(f"{len(sides)}-D grid", tuple(sides))


@quick
@given(st.lists(st.integers(4, 7), min_size=2, max_size=3), st.booleans(), st.integers(0, 99))
def test_a_shuffled_grid_is_still_a_grid(sides, periodic, seed):
    assert named(renumbered(grid(sides, periodic), seed)).name == f"{len(sides)}-D grid"


@quick
@given(st.integers(5, 200), st.integers(0, 99))
def test_a_shuffled_ring_is_still_a_ring(ranks, seed):
    assert named(renumbered(grid([ranks]), seed)).name == "ring"


@quick
@given(st.integers(40, 300), st.integers(1, 6), st.integers(0, 99))
def test_random_links_have_no_shape(ranks, links_a_rank, seed):
    links = np.random.default_rng(seed).integers(ranks, size=(ranks * links_a_rank, 2))
    assert named(links.tolist()).name == "irregular"


def test_light_traffic_does_not_hide_the_shape():
    halo, chatter = grid([8, 4]), list(itertools.permutations(range(32), 2))
    assert named(halo + chatter, [1e6] * len(halo) + [64] * len(chatter)).sides == (8, 4)


def test_a_rank_that_takes_no_part_is_ignored():
    assert named([(one + 1, other + 1) for one, other in grid([4, 6])]).sides == (4, 6)


def test_a_large_grid():
    ranks = np.arange(16384)
    steps = (1, -1, 128, -128)
    dest = np.concatenate([(ranks + step) % len(ranks) for step in steps])
    pattern = name_pattern(np.tile(ranks, len(steps)), dest, np.ones(len(dest)))
    assert pattern.sides == (128, 128)
