"""The source lines of sampled stacks. Looking them up takes far longer than naming functions."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ipm.analyses.binaries.lines import Code, lines_at
from ipm.analyses.binaries.symbols import ENTRY, STUB
from ipm.analyses.samples.functions import CATEGORY_NAMES, address_of, binary_files, file_name, stack_facts
from ipm.analyses.sites import is_system_source, without_parameters
from ipm.model.columns import Ints
from ipm.model.profile import EMPTY_STACK, Binary, Frame, Profile, Running, ScriptLine, cached_per_profile


class Line(NamedTuple):
    function: str | None  # an inlined one, where the line is in such
    file: str | None = None
    line: int | None = None

    @property
    def place(self) -> str:
        return file_name(self.file or "") + (f":{self.line}" if self.line else "")

    def __str__(self) -> str:
        """`solve.c:12 (step)`, or as much of it as is known."""
        return f"{self.place} ({self.function})" if self.file else self.function or "(no line of the program)"


class StackLines(NamedTuple):
    lines: list[Line]  # the first stands for none
    of_stack: Ints


@cached_per_profile
def own_lines(profile: Profile) -> StackLines:
    """The script's line, or else the innermost in the program's own code. Time in a library is charged to it."""
    samples, facts = profile.samples, stack_facts(profile)
    frame, in_program = samples.stacks.frame, facts.category == CATEGORY_NAMES.index("program")
    lines, of_frame = _lines_of(profile, frame[in_program], frame[facts.script])
    is_own = (
        in_program
        & ~np.array([is_system_source(line.file) or line.function in (STUB, ENTRY) for line in lines])[of_frame[frame]]
    )
    return _at(profile, lines, of_frame, np.where(facts.script, facts.script, samples.stacks.innermost(is_own)))


@cached_per_profile
def running_lines(profile: Profile) -> StackLines:
    """The script's line, or else that of the instruction, whoever's it is."""
    samples, facts = profile.samples, stack_facts(profile)
    is_running = np.array([isinstance(frame, Running) for frame in samples.frames])[samples.stacks.frame]
    stack = np.where(facts.script, facts.script, np.where(is_running, np.arange(len(is_running)), facts.running))
    return _at(profile, *_lines_of(profile, samples.stacks.frame[stack[samples.stack]]), stack)


def _at(profile: Profile, lines: list[Line], of_frame: Ints, stack: Ints) -> StackLines:
    return StackLines(lines, np.where(stack == EMPTY_STACK, 0, of_frame[profile.samples.stacks.frame[stack]]))


def _lines_of(profile: Profile, *wanted: Ints) -> tuple[list[Line], Ints]:
    """The distinct lines of the wanted frames, and each frame's position among them."""
    frames, facts = profile.samples.frames, stack_facts(profile)
    chosen = np.flatnonzero(np.bincount(np.concatenate(wanted))).tolist()
    addresses: dict[Binary, set[int]] = defaultdict(set)
    for frame in map(frames.__getitem__, chosen):
        if isinstance(frame, Frame | Running):
            addresses[frame.binary].add(address_of(frame))
    codes = {binary: lines_at(binary_files(profile)[binary], sorted(it)) for binary, it in addresses.items()}
    numbers, of_frame = {Line(None): 0}, np.zeros(len(frames), np.int32)
    for at in chosen:
        if isinstance(frame := frames[at], ScriptLine):
            of_frame[at] = numbers.setdefault(Line(*frame), len(numbers))
        elif isinstance(frame, Frame | Running):
            function = facts.functions[facts.of_frame[at]].name
            line = _line(frame, function, codes[frame.binary].get(address_of(frame), []))
            of_frame[at] = numbers.setdefault(line, len(numbers))
    return list(numbers), of_frame


def _line(frame: Frame | Running, function: str, codes: list[Code]) -> Line:
    """Lines that were inlined from the system's headers count as the line that used them."""
    if not codes:
        return Line(function)
    if isinstance(frame, Running) and not frame.is_instruction:
        return Line(function, codes[-1].file)
    code = next((code for code in codes if not is_system_source(code.file)), codes[-1])
    inlined = code is not codes[-1] and code.function
    return Line(without_parameters(inlined) if inlined else function, code.file, code.line)
