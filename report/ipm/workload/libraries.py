"""The time of each library that a run used. No binary is opened."""

import re
from collections import defaultdict

import numpy as np

from ipm.analyses.samples.cpu_time import by_stack
from ipm.analyses.samples.functions import file_name, stack_facts
from ipm.model.profile import EMPTY_STACK, Frame, Profile, Running, ScriptLine, StackFrame
from ipm.workload.hours import HOUR_S

PROGRAM, PYTHON = "(the program)", "(Python)"
_ENDING = re.compile(r"([-_]r?\d+(\.\d+)+|-[0-9a-f]{8}|\.cpython-[^.]*)*\.so(\.\d+)*$")


def libraries(profile: Profile) -> list[tuple[str, float | None, float]]:
    """Each library, the CPU hours of its own code if the run was sampled, and the hours of the calls that it made."""
    own_s, in_calls_s = _own_seconds(profile), _call_seconds(profile)
    return [
        (name, own_s.get(name, 0) / HOUR_S if len(profile.samples) else None, in_calls_s.get(name, 0) / HOUR_S)
        for name in sorted(own_s.keys() | in_calls_s.keys())
    ]


def _own_seconds(profile: Profile) -> dict[str, float]:
    samples = profile.samples
    if not len(samples):
        return {}
    facts = stack_facts(profile, open_binaries=False)
    seconds = by_stack(profile, np.ones(len(samples.roots), np.bool_)) * (facts.call == EMPTY_STACK)
    return _by_library(samples.frames, np.bincount(samples.stacks.frame[facts.running], seconds).tolist())


def _call_seconds(profile: Profile) -> dict[str, float]:
    rows = profile.rows
    seconds = np.bincount(rows.site + 1, rows.seconds)[1:]
    return _by_library([site[0] for site in profile.sites], seconds.tolist())


def _by_library(frames: list[StackFrame], seconds: list[float]) -> dict[str, float]:
    sums: dict[str, float] = defaultdict(float)
    for frame, spent_s in zip(frames, seconds, strict=False):
        if spent_s > 0 and isinstance(frame, ScriptLine):
            sums[PYTHON] += spent_s
        elif spent_s > 0 and isinstance(frame, Frame | Running):
            sums[PROGRAM if frame.binary.is_program else _ENDING.sub("", file_name(frame.binary.path))] += spent_s
    return sums
