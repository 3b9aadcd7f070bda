"""Stacks of functions, in which all lines of a function are one. Flame graphs draw these."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ipm.analyses.binaries.symbols import ENTRY
from ipm.analyses.samples.functions import CATEGORY_NAMES, stack_facts
from ipm.model.columns import Floats, Ints
from ipm.model.profile import Frame, Profile, Running, cached_per_profile


@dataclass(frozen=True, eq=False)
class CallTree:
    """Node 0 is the root, and a parent comes before its children."""

    parent: Ints
    function: Ints  # a position in StackFacts.functions
    category: Ints
    depth: Ints
    of_stack: Ints  # each stack's node

    def own(self, by_stack: Floats) -> Floats:
        return np.bincount(self.of_stack, by_stack, len(self.parent)).astype(np.float64)

    def with_callees(self, by_stack: Floats) -> Floats:
        total = self.own(by_stack)
        for nodes in self._levels:
            np.add.at(total, self.parent[nodes], total[nodes])
        return total

    @cached_property
    def _levels(self) -> list[Ints]:
        """The deepest first, and without the root."""
        return np.split(self.depth.argsort(kind="stable"), np.bincount(self.depth).cumsum()[:-1])[:0:-1]


@cached_per_profile
def call_tree(profile: Profile) -> CallTree:
    """It leaves out the frames by which the C library starts a program or a thread."""
    frames, stacks, facts = profile.samples.frames, profile.samples.stacks, stack_facts(profile)
    functions = facts.of_frame[stacks.frame]
    is_instruction = np.array([isinstance(frame, Running) and frame.is_instruction for frame in frames])[stacks.frame]
    may_start = np.array([isinstance(frame, Frame) for frame in frames])[stacks.frame]
    is_entry = np.array([function.name == ENTRY for function in facts.functions])[functions]
    may_start &= (facts.category == CATEGORY_NAMES.index("other")) | is_entry
    columns = (stacks.parent, functions, facts.category, is_instruction, may_start)
    numbers: dict[tuple[int, int], int] = {}
    nodes, of_stack = [(0, 0, 0, 0)], [0]
    for stack, function, category, is_same, starts in zip(*(it[1:].tolist() for it in columns), strict=True):
        node = of_stack[stack]
        if not (is_same or (starts and not node)):
            parent, node = node, numbers.setdefault((node, function), len(nodes))
            if node == len(nodes):
                nodes.append((parent, function, category, nodes[parent][3] + 1))
        of_stack.append(node)
    parents, functions, categories, depths = np.array(nodes).T
    return CallTree(parents, functions, categories, depths, np.array(of_stack))
