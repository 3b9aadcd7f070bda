"""The CALC that belongs to file I/O: formatting, I/O libraries, and the rest of the routines that write output."""

import re
from typing import NamedTuple

import numpy as np

from ipm.analyses.account.run import Run
from ipm.analyses.profiler_cost import in_profiler
from ipm.analyses.samples.cpu_time import by_root
from ipm.analyses.samples.functions import CATEGORY_NAMES, StackFacts, stack_facts
from ipm.model.calls import Call
from ipm.model.columns import Floats, Ints, Mask
from ipm.model.parts import IO
from ipm.model.profile import EMPTY_STACK, Samples

_OUTPUT_WORDS = re.compile(r"output|writ(e|ing)|dump|checkpoint|save|snapshot", re.IGNORECASE)
LEAST_IO_SHARE = 0.2  # of the time under a routine; one with less also runs the computation


class SampledCalc(NamedTuple):
    category: Ints  # by stack, the one that the account charges; -1 in calls and in the profiler
    routine: str  # the longest of those that write output, if any


def sampled_calc(run: Run) -> SampledCalc:
    profile, samples = run.profile, run.profile.samples
    if not len(samples):
        return SampledCalc(np.zeros(0, np.int32), "")
    facts = stack_facts(profile, run.open_binaries)
    category = np.where((facts.call == EMPTY_STACK) & ~in_profiler(profile), facts.category, -1)
    routine = _output_routine(samples, facts)
    prepares = (routine != EMPTY_STACK) & (category >= 0) & ~_of(facts, "formatting", "thread_wait", "mpi")
    function = facts.of_frame[samples.stacks.frame[routine]]
    seconds = np.bincount(function[samples.stack], samples.seconds * prepares[samples.stack])
    name = facts.functions[seconds.argmax()].name if seconds.any() else ""
    return SampledCalc(np.where(prepares, CATEGORY_NAMES.index("io_library"), category), name)


def _of(facts: StackFacts, *categories: str) -> Mask:
    return np.isin(facts.category, [CATEGORY_NAMES.index(name) for name in categories])


def _output_routine(samples: Samples, facts: StackFacts) -> Ints:
    """For each stack, its outermost frame whose name speaks of output, if much of the time under that is I/O."""
    stacks, is_call = samples.stacks, np.array([isinstance(it, Call) for it in samples.frames])
    has_word = np.array([it.is_named and bool(_OUTPUT_WORDS.search(it.name)) for it in facts.functions])
    is_named = (has_word[facts.of_frame] & ~is_call)[stacks.frame]
    if not is_named.any():
        return np.full(len(stacks), EMPTY_STACK)
    outermost = stacks.innermost(is_named & (stacks.innermost(is_named)[stacks.parent] == EMPTY_STACK))
    is_file_call = np.array([isinstance(it, Call) and it.part == IO for it in samples.frames])
    does_io = is_file_call[stacks.frame[facts.call]] | _of(facts, "formatting", "io_library")
    function, seconds = (
        facts.of_frame[stacks.frame[outermost]],
        np.bincount(samples.stack, samples.seconds, len(stacks)),
    )
    writes = np.bincount(function, seconds * does_io) >= LEAST_IO_SHARE * np.bincount(function, seconds)
    return np.where(writes[function], outermost, EMPTY_STACK)


def by_entry(run: Run, sampled: SampledCalc, category: str, of_tasks: Floats) -> Floats:
    """Shares out each rank's seconds in a category over its regions, as its samples are."""
    profile, weights = run.profile, np.zeros(len(run.profile.times))
    if of_tasks.any():
        roots = profile.samples.roots
        root, _, seconds = by_root(profile, np.where(sampled.category == CATEGORY_NAMES.index(category), 0, -1))
        np.add.at(weights, profile.time_of(roots.rank[root], roots.region[root]).clip(0, len(weights) - 1), seconds)
    return run.spread(of_tasks, weights)
