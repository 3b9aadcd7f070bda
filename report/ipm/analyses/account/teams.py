"""Which ranks keep step with each other, and which only hands out work."""

import numpy as np

from ipm.analyses.account.run import Run
from ipm.model.calls import Kind
from ipm.model.columns import Floats, Groups, Ints, Mask
from ipm.model.profile import NONE

LEAST_MEETINGS = 4  # fewer belong to the start or the end
MOST_MASTER_WORK = 0.1  # of the median rank's


def teams(run: Run) -> Ints:
    """A number for each rank, shared by all that are tied to it by repeated messages or collectives."""
    profile, rows, sent = run.profile, run.profile.rows, run.profile.sent
    meets = profile.rows_of_kind(Kind.BARRIER, Kind.ALL_TO_ALL, Kind.ROOTED, Kind.COLLECTIVE) & (rows.comm_size != 1)
    task, circle = run.task[meets], rows.communicator[meets]
    visits = Groups(task, circle, rows.call[meets], rows.site[meets])
    often = visits.member[visits.sum(rows.count[meets]) >= LEAST_MEETINGS]
    task, circle = task[often], circle[often]
    if (circle == NONE).any() or (rows.comm_size[meets][often] >= run.ranks).any():
        return np.zeros(run.ranks, np.intp)
    circles = Groups(circle)
    sent = sent.where(profile.host_of(sent.dest) != NONE)
    pairs = Groups(sent.source, sent.dest)
    sent = sent.where(pairs.member[pairs.sum(sent.count) >= LEAST_MEETINGS])
    ends = (
        np.r_[task, profile.task_of(sent.source)],
        np.r_[circles.min(task)[circles.index], profile.task_of(sent.dest)],
    )
    return components(run.ranks, *ends)


def components(nodes: int, one: Ints, other: Ints) -> Ints:
    """Each node's least connected node. A round hangs each tree under a neighbour, and then flattens it."""
    root = np.arange(nodes)
    while (apart := root[one] != root[other]).any():
        one, other = root[one[apart]], root[other[apart]]
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(further := root[root], root):
            root = further
    return root


def masters(run: Run, busy_s: Floats) -> Mask:
    """A rank that hardly works, and alone talks with all the others. It waits by design."""
    found, sent = np.zeros(run.ranks, np.bool_), run.profile.sent
    task = int(busy_s.argmin())
    if run.ranks > 2 and busy_s[task] <= MOST_MASTER_WORK * np.median(busy_s):
        rank = run.rank(task)
        is_star = ((sent.source == rank) | (sent.dest == rank)).all()
        found[task] = is_star and len(np.unique(sent.source[sent.dest == rank])) >= run.ranks - 1
    return found
