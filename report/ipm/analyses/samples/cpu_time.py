"""Sums of the sampled CPU time, and the time that no sample covers."""

from dataclasses import dataclass

import numpy as np

from ipm.analyses.samples.functions import CATEGORY_NAMES, stack_facts
from ipm.model.columns import Floats, Groups, Ints, Mask, Table
from ipm.model.profile import EMPTY_STACK, Profile, Roots, cached_per_profile

_PIECE = 1 << 20
_LONGEST_TICK_S = 0.01  # the kernel looks at its timers only so often


@dataclass(frozen=True, eq=False)
class CpuTime(Roots):
    """Thread 0's time is in CALC unless it is `in_call`, and another thread's unless it is `aside`."""

    category: Ints  # a position in CATEGORY_NAMES
    in_call: Mask  # this thread was in a wrapped call
    seconds: Floats

    def of_category(self, *names: str) -> Mask:
        return np.isin(self.category, [CATEGORY_NAMES.index(name) for name in names])


@dataclass(frozen=True, eq=False)
class Unsampled(Table):
    rank: Ints
    thread: Ints
    seconds: Floats


def cpu_time(profile: Profile, open_binaries: bool = True) -> CpuTime:
    """By rank, innermost region, thread, aside, category and whether in a call."""
    facts = stack_facts(profile, open_binaries)
    root, key, seconds = by_root(profile, 2 * facts.category + (facts.call != EMPTY_STACK))
    return CpuTime(**vars(profile.samples.roots.where(root)), category=key // 2, in_call=key % 2 > 0, seconds=seconds)


def by_root(profile: Profile, key: Ints, group: Ints | None = None) -> tuple[Ints, Ints, Floats]:
    """Sums by root, or by `group` of each root, and by `key` of each stack. What has a negative one is left out.

    It goes piece by piece, which keeps memory small.
    """
    samples, sums = profile.samples, []
    for start in range(0, len(samples) + 1, _PIECE):
        piece = slice(start, start + _PIECE)
        groups = samples.root[piece] if group is None else group[samples.root[piece]]
        keys = key[samples.stack[piece]]
        kept = (groups >= 0) & (keys >= 0)
        sums.append(_summed(groups[kept], keys[kept], samples.seconds[piece][kept]))
    return sums[0] if len(sums) == 1 else _summed(*map(np.concatenate, zip(*sums, strict=True)))


def _summed(groups: Ints, keys: Ints, seconds: Floats) -> tuple[Ints, Ints, Floats]:
    same = Groups(groups, keys)
    return groups[same.member], keys[same.member], np.bincount(same.index, seconds, len(same)).astype(np.float64)


def by_stack(profile: Profile, chosen: Mask) -> Floats:
    """The seconds of each stack, over the chosen roots."""
    samples, total = profile.samples, np.zeros(len(profile.samples.stacks))
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).astype(samples.root.dtype)
    for start, end in np.searchsorted(samples.root, edges).reshape(-1, 2).tolist():
        np.add.at(total, samples.stack[start:end], samples.seconds[start:end])
    return total


@cached_per_profile
def unsampled(profile: Profile) -> Unsampled:
    """Threads of ranks that were to be sampled, whose samples fall short by more than a last period and any pause."""
    times, asked = (_columns(profile, name) for name in ("thread_times", "sampling"))
    if not ({"thread", "cpu_s"} <= times.keys() and "hertz" in asked and len(asked["rank"])):
        return Unsampled(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0))
    roots = profile.samples.roots
    rank, thread = np.r_[times["rank"], roots.rank], np.r_[times["thread"].astype(np.int64), roots.thread]
    same = Groups(rank, thread)
    sampled_s = np.bincount(profile.samples.root, profile.samples.seconds, len(roots))
    used_s = same.sum(np.r_[times["cpu_s"], np.zeros(len(roots))])
    rank, thread = rank[same.member], thread[same.member]
    short_s = same.sum(np.r_[times["cpu_s"], -sampled_s]) - profile.tasks.paused_s[profile.task_of(rank)]
    rounding_s = 2 * (1 / max(int(asked["hertz"].min()), 1) + _LONGEST_TICK_S) + 0.01 * used_s
    return Unsampled(rank, thread, short_s).where((short_s > rounding_s) & np.isin(rank, asked["rank"]))


def _columns(profile: Profile, name: str) -> dict[str, Floats]:
    table = profile.module_tables.get(name)
    numeric = ["rank", *(it for it, kind in table.types.items() if kind != "text")] if table else []
    return {column: np.ma.filled(table.columns[column], 0) for column in numeric if table}
