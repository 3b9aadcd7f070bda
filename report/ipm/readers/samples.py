"""Each thread's tree of samples. Ranks share most stacks, so each is kept once, and a rank keeps only its times."""

from xml.etree.ElementTree import Element

import numpy as np

from ipm.model.profile import EMPTY_STACK, NO_REGION, Roots, Samples, StackFrame, Stacks
from ipm.readers.frames import ROOT, TaskFrames
from ipm.readers.xml.to_columns import Columns, Numbering

_FRAME_BITS = 32


class SampleReader:
    def __init__(self) -> None:
        self.stacks = Numbering({-1: EMPTY_STACK})  # by parent and frame, in one number
        self.roots: list[tuple[int, int, int, bool]] = []
        self.times = Columns({"root": np.int32, "stack": np.int32, "seconds": np.float64})

    def read(self, rank: int, regions: dict[str, int], frames: TaskFrames, tree: Element) -> None:
        """`regions` holds the profile's region for each id that this rank uses."""
        where = f"the <samples> of rank {rank}"
        thread, words = tree.get("thread", "0"), (tree.text or "").split()
        try:
            parents, micros = (np.fromiter(map(int, words[at::3]), np.int64) for at in (0, 2))
        except (ValueError, OverflowError):
            raise ValueError(f"{where} have a parent or a time that is no whole number") from None
        if len(words) % 3 or not (thread.isdecimal() and int(thread) < 2**31) or (micros < 0).any():
            raise ValueError(f"{where} lack a valid thread, or a node lacks a valid time")
        numbers = np.fromiter(map(frames.__getitem__, words[1::3]), np.int64)
        is_root, nodes = numbers == ROOT, np.arange(len(parents))
        if ((parents < 0) | (parents > nodes) | ((parents == 0) != is_root)).any():
            raise ValueError(f"{where} are no tree: a node must follow its parent, and a root must be a region")
        root = (is_root.cumsum() - 1 + len(self.roots))[Stacks(parents - 1, numbers).innermost(is_root)]
        for kind, _, region in (words[3 * at + 1].partition(":") for at in np.flatnonzero(is_root).tolist()):
            self.roots.append((rank, regions.get(region, NO_REGION), int(thread), kind == "aside"))
        known, stacks = self.stacks, [EMPTY_STACK]
        for parent, frame in zip(parents.tolist(), numbers.tolist(), strict=True):
            stacks.append(known[stacks[parent] << _FRAME_BITS | frame] if parent else EMPTY_STACK)
        used = np.flatnonzero(micros)
        used = used[root[used].argsort(kind="stable")]
        self.times.extend_by_arrays(root[used], np.fromiter(stacks, np.int32)[used + 1], micros[used] / 1e6)

    def finish(self, frames: list[StackFrame]) -> Samples:
        codes = np.fromiter(self.stacks, np.int64).clip(0)
        rank, region, thread, aside = np.array(self.roots, np.int32).reshape(-1, 4).T
        stacks = Stacks(codes >> _FRAME_BITS, codes & (1 << _FRAME_BITS) - 1)
        return Samples(frames, stacks, Roots(rank, region, thread, aside > 0), **self.times.finish())
