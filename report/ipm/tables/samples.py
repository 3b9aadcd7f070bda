"""Sampled CPU time: by function and line, and CALC's sums with the late rank beside the usual one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ipm.analyses.samples.calc import Ranks, calc_by_stack, ranks_in, roots_in
from ipm.analyses.samples.call_tree import call_tree
from ipm.analyses.samples.cpu_time import by_root, by_stack, unsampled
from ipm.analyses.samples.functions import CATEGORY_NAMES, stack_facts
from ipm.analyses.samples.lines import own_lines, running_lines
from ipm.model.columns import Floats, Groups, Ints, largest, pick, ratio
from ipm.model.profile import MAIN, NONE, Profile
from ipm.tables.records import Columns, named, with_region_names


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    """A rank that has samples also has a row for each thread's time that they do not cover."""
    samples, facts = profile.samples, stack_facts(profile)
    running, own = running_lines(profile), own_lines(profile)
    function = facts.of_frame[samples.stacks.frame]
    keys = {
        "function": np.where(facts.script, function[facts.script], facts.function),
        "symbol": function[facts.running],
        "named": np.where(facts.named == facts.function, NONE, facts.named),
        "call": np.where(facts.call, function[facts.call], NONE),
        "category": facts.category,
        "line": running.of_stack,
        "own": own.of_stack,
    }
    alike = Groups(*keys.values())
    root, kind, seconds = by_root(profile, alike.index)
    order = np.lexsort((-seconds, samples.roots.rank[root]))
    roots, key = samples.roots.where(root[order]), pick(keys, alike.member[kind[order]])
    names = [*(it.name for it in facts.functions), None]
    columns = {
        "rank": roots.rank,
        "region": roots.region,
        "thread": roots.thread,
        "function": named(names, key["function"]),
        "module": named([it.module for it in facts.functions], key["symbol"]),
        "category": named(CATEGORY_NAMES, key["category"]),
        "file": named([it.file for it in running.lines], key["line"]),
        "line": named([it.line for it in running.lines], key["line"]),
        "seconds": seconds[order],
        "symbol": named(names, key["symbol"]),
        "named_caller": named(names, key["named"]),
        "call": named(names, key["call"]),
        "in_calc": (key["call"] == NONE) & ~roots.aside,
        "own_function": named([it.function for it in own.lines], key["own"]),
        "own_file": named([it.file for it in own.lines], key["own"]),
        "own_line": named([it.line for it in own.lines], key["own"]),
    }
    return with_region_names(profile, _with_unsampled(profile, columns))


def _with_unsampled(profile: Profile, columns: Columns) -> Columns:
    short = unsampled(profile)
    short = short.where(np.isin(short.rank, columns["rank"]))
    known = vars(short) | {"region": NONE, "function": "(not sampled)", "category": "other"}
    added = {name: np.full(len(short), known.get(name)) for name in columns}
    return {name: np.r_[column, added[name]] for name, column in columns.items()} if len(short) else columns


class Calc(NamedTuple):
    """Each table has `seconds` as a mean over ranks, its `share`, `late_s` and `usual_s`; most seconds first."""

    ranks: Ranks
    categories: Columns
    modules: Columns
    functions: Columns
    lines: Columns


def inside_calc(profile: Profile, region: int = MAIN) -> Calc | None:
    """The CPU time of all threads in CALC. None where there is none."""
    ranks = ranks_in(profile, region)
    if not ranks or not (total_s := calc_by_stack(profile, roots_in(profile, region))).any():
        return None
    facts, own = stack_facts(profile), own_lines(profile)
    stack = np.flatnonzero(total_s)
    late_s, usual_s = (calc_by_stack(profile, roots_in(profile, region, it))[stack] for it in (ranks.late, ranks.usual))
    mean_s = total_s[stack] / ranks.sampled

    def summed(key: Ints, *others: Ints) -> tuple[Columns, list[Ints]]:
        """Also each row's key, and for each of the other keys the value that has most of the row's time."""
        same = Groups(key[stack])
        seconds = same.sum(mean_s)
        sums = {"seconds": seconds, "share": ratio(seconds, float(seconds.sum()))}
        sums |= {"late_s": same.sum(late_s), "usual_s": same.sum(usual_s)}
        keys = [key[stack[same.member]], *(_commonest(same, other[stack], mean_s) for other in others)]
        order = largest(seconds)
        return pick(sums, order), [it[order] for it in keys]

    names, paths = [it.name for it in facts.functions], [it.module for it in facts.functions]
    distinct = {path: at for at, path in enumerate(paths)}
    categories, (category,) = summed(facts.category)
    categories["category"] = named(CATEGORY_NAMES, category)
    modules, (module, category) = summed(np.array([distinct[it] for it in paths])[facts.function], facts.category)
    modules |= {"module": named(paths, module), "category": named(CATEGORY_NAMES, category)}
    functions, (function, category, caller, line) = summed(facts.function, facts.category, facts.named, own.of_stack)
    functions |= {
        "function": named(names, function),
        "module": named(paths, function),
        "category": named(CATEGORY_NAMES, category),
        "named_caller": named([*names, None], np.where(caller == function, NONE, caller)),
        "line": [own.lines[at] if at else None for at in line.tolist()],
    }
    lines, (line, category, function) = summed(own.of_stack, facts.category, facts.function)
    lines |= {
        "line": [own.lines[at] for at in line.tolist()],
        "category": named(CATEGORY_NAMES, category),
        "function": named(names, function),
    }
    return Calc(ranks, categories, modules, functions, lines)


def _commonest(groups: Groups, values: Ints, seconds: Floats) -> Ints:
    pairs = Groups(groups.index, values)
    return values[pairs.member[Groups(groups.index[pairs.member]).argmax(pairs.sum(seconds))]]


def flame_graph(profile: Profile, region: int, ranks: Ranks, most: int) -> Columns:
    """The widest nodes of the call tree, calls included, each after its `parent`. Their seconds include callees'."""
    tree, facts = call_tree(profile), stack_facts(profile)
    series = {"seconds": None, "late_s": ranks.late, "usual_s": ranks.usual}
    sums = {name: tree.with_callees(by_stack(profile, roots_in(profile, region, it))) for name, it in series.items()}
    sums["seconds"] /= ranks.sampled
    width = np.max([seconds / (seconds[0] or 1) for seconds in sums.values()], axis=0)
    kept = np.sort(largest(width, min(most, int((width >= 0.001).sum()))))
    return pick(sums, kept) | {
        "parent": np.searchsorted(kept, tree.parent[kept]),
        "function": [facts.functions[at].name for at in tree.function[kept].tolist()],
        "category": named(CATEGORY_NAMES, tree.category[kept]),
    }


def folded(profile: Profile) -> Iterator[tuple[list[str], int]]:
    """Each stack of functions, outermost first, with its microseconds over all ranks and threads."""
    tree, functions = call_tree(profile), stack_facts(profile).functions
    micros = (tree.own(by_stack(profile, roots_in(profile, MAIN))) * 1e6).round().astype(np.int64)
    parents, names = tree.parent.tolist(), [functions[at].name for at in tree.function.tolist()]
    for leaf in np.flatnonzero(micros).tolist():
        path = [node := leaf]
        while node := parents[node]:
            path.append(node)
        yield [names[node] for node in reversed(path)], int(micros[leaf])
