"""The function and the category of each sampled stack. This needs symbols, and no lines."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ipm.analyses.binaries.categories import CATEGORIES, INSTALLED, POOL, THREAD_START, CategoryTable, category_under
from ipm.analyses.binaries.files import BinaryFiles, files_of
from ipm.analyses.binaries.imports import imports_called
from ipm.analyses.binaries.names import plain_names
from ipm.analyses.binaries.symbols import ENTRY, symbols_at
from ipm.analyses.sites import is_own_script, is_system_library
from ipm.model.calls import Call
from ipm.model.columns import Ints, Mask
from ipm.model.profile import (
    EMPTY_STACK,
    FULL,
    GAP,
    KERNEL,
    PROFILER,
    Binary,
    Frame,
    Profile,
    Running,
    Samples,
    ScriptLine,
    StackFrame,
    cached_per_profile,
)

CATEGORY_NAMES = list(CATEGORIES)
_WORDS = {KERNEL: "(kernel)", GAP: "(unknown callers)", FULL: "(no room for detail)", PROFILER: "(profiler)"}


class Function(NamedTuple):
    name: str  # `libm.so.6+0x2f30` where it has none
    module: str | None  # the path of its program, library or script
    is_named: bool = True

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class StackFacts:
    functions: list[Function]
    of_frame: Ints  # for each of `samples.frames`, a position in `functions`
    # The others have an entry for each of `samples.stacks`.
    category: Ints  # a position in CATEGORY_NAMES
    running: Ints  # the stack that ends in the code that ran, which for a system call is the code that made it
    script: Ints  # the stack that ends in the script's line, or EMPTY_STACK
    call: Ints  # the stack that ends in the wrapped call, or EMPTY_STACK
    function: Ints  # what ran, as a position in `functions`; for the interpreter's time, the script's function
    named: Ints  # the same, but for a function without a name its nearest caller that has one


def stack_facts(profile: Profile, open_binaries: bool = True) -> StackFacts:
    """Without the binaries, no native function has a name, and categories go by module alone."""
    return _with_binaries(profile) if open_binaries else _without_binaries(profile)


@cached_per_profile
def binary_files(profile: Profile) -> dict[Binary, BinaryFiles]:
    binaries = dict.fromkeys(frame.binary for frame in profile.samples.frames if isinstance(frame, Frame | Running))
    return {binary: files_of(binary) for binary in binaries}


@cached_per_profile
def _with_binaries(profile: Profile) -> StackFacts:
    return _facts(profile.samples, binary_files(profile))


@cached_per_profile
def _without_binaries(profile: Profile) -> StackFacts:
    return _facts(profile.samples, defaultdict(lambda: BinaryFiles(None, None)))


def address_of(frame: Frame | Running) -> int:
    """A return address lies after its call, and so perhaps in the next function."""
    return frame.offset - isinstance(frame, Frame)


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _facts(samples: Samples, files: dict[Binary, BinaryFiles]) -> StackFacts:
    frames, stacks = samples.frames, samples.stacks
    of_frames = _functions(frames, files)
    entries = _entries(samples, of_frames, files)
    numbers = {function: at for at, function in enumerate(dict.fromkeys([*of_frames, *entries.values()]))}
    of_frame = np.array([numbers[function] for function in of_frames])
    ends_in = of_frame[stacks.frame]

    def ending_in(chosen: list[bool]) -> Mask:
        return np.array(chosen)[stacks.frame]

    is_instruction = ending_in([isinstance(it, Running) and it.is_instruction for it in frames])
    running = np.where(
        is_instruction | ending_in([it == KERNEL for it in frames]), stacks.parent, np.arange(len(stacks))
    )
    script = stacks.innermost(ending_in([isinstance(it, ScriptLine) and is_own_script(it.path) for it in frames]))
    script = np.where(script, script, stacks.innermost(ending_in([isinstance(it, ScriptLine) for it in frames])))
    category = _categories(samples, of_frames, entries)
    shown = np.where((category == CATEGORY_NAMES.index("python")) & (script != EMPTY_STACK), script, running)
    known_as = ends_in.copy()
    known_as[list(entries)] = [numbers[function] for function in entries.values()]
    is_named = np.array([function.is_named and function.name != ENTRY for function in numbers])[known_as]
    # That a runtime started the program or a parallel loop says nothing of a function.
    in_runtime = np.isin(category, [CATEGORY_NAMES.index(name) for name in ("other", "thread_wait")])
    caller = np.where(is_named[shown], shown, stacks.innermost(is_named & ~in_runtime)[shown])
    named = known_as[np.where(caller, caller, shown)]
    call = stacks.innermost(ending_in([isinstance(it, Call) for it in frames]))
    return StackFacts(list(numbers), of_frame, category, running, script, call, ends_in[shown], named)


def _entries(samples: Samples, functions: list[Function], files: dict[Binary, BinaryFiles]) -> dict[int, Function]:
    """For each stack that enters a library at an unnamed function, the function that its caller asked for."""
    frames, stacks = samples.frames, samples.stacks
    modules = {module: at for at, module in enumerate({function.module for function in functions})}
    module = np.array([modules[function.module] for function in functions])[stacks.frame]
    is_unnamed = np.array([bool(it.module) and not it.is_named for it in functions])[stacks.frame]
    entering = np.flatnonzero(is_unnamed & (module != module[stacks.parent]))
    callers = {
        stack: frame
        for stack, at in zip(entering.tolist(), stacks.frame[stacks.parent[entering]].tolist(), strict=True)
        if isinstance(frame := frames[at], Frame)
    }
    addresses: dict[Binary, set[int]] = defaultdict(set)
    for binary, offset in callers.values():
        addresses[binary].add(offset)
    called = {
        Frame(binary, offset): symbol
        for binary, offsets in addresses.items()
        if (elf := files[binary].own)
        for offset, symbol in imports_called(elf, sorted(offsets)).items()
    }
    names = plain_names(called.values(), parameters=False)
    return {
        stack: Function(names[called[frame]], functions[stacks.frame[stack]].module)
        for stack, frame in callers.items()
        if frame in called
    }


def _functions(frames: list[StackFrame], files: dict[Binary, BinaryFiles]) -> list[Function]:
    """One for each frame."""
    addresses: dict[Binary, list[int]] = defaultdict(list)
    for frame in frames:
        if isinstance(frame, Frame | Running):
            addresses[frame.binary].append(address_of(frame))
    symbols = {binary: symbols_at(files[binary], wanted) for binary, wanted in addresses.items()}
    names = plain_names({it.name for found in symbols.values() for it in found if it.name}, parameters=False)
    in_order = {binary: iter(found) for binary, found in symbols.items()}

    def function(frame: StackFrame) -> Function:
        if isinstance(frame, Frame | Running):
            (start, symbol), path = next(in_order[frame.binary]), frame.binary.path
            return Function(names[symbol], path) if symbol else Function(f"{file_name(path)}+{start:#x}", path, False)
        if isinstance(frame, ScriptLine):
            return Function(frame.function, frame.path)
        if isinstance(frame, Call):
            return Function(frame.name, None)
        return Function(_WORDS.get(frame, "(unknown)"), None, False)

    return list(map(function, frames))


def _categories(samples: Samples, functions: list[Function], entries: dict[int, Function]) -> Ints:
    table = CategoryTable()

    @cache
    def of_native(binary: Binary, function: Function) -> str:
        listed = table.listed(file_name(binary.path), function.name if function.is_named else None)
        if listed == "math" and not function.is_named and "blas" in file_name(binary.path):
            return POOL
        if not listed and "/lib-dynload/" in binary.path:
            return "python"
        return listed or (INSTALLED if is_system_library(binary) else "program")

    def alone(frame: StackFrame, function: Function) -> str:
        if isinstance(frame, Frame | Running):
            return of_native(frame.binary, function)
        if isinstance(frame, Call):
            return "mpi" if frame.name.startswith("MPI_") else table.listed("libc.so", frame.name) or "other"
        return "python" if isinstance(frame, ScriptLine) else "kernel" if frame == KERNEL else "other"

    own = list(map(alone, samples.frames, functions))
    # An instruction adds nothing to its function, and what lies under lost frames is no thread's start.
    is_instruction = [isinstance(frame, Running) and frame.is_instruction for frame in samples.frames]
    under, found = cache(category_under), [THREAD_START]
    for parent, frame in zip(samples.stacks.parent[1:].tolist(), samples.stacks.frame[1:].tolist(), strict=True):
        caller = found[parent] if parent or not isinstance(samples.frames[frame], str) else "other"
        innermost = alone(samples.frames[frame], entries[len(found)]) if len(found) in entries else own[frame]
        found.append(caller if is_instruction[frame] else under(caller, innermost))
    numbers = {name: at for at, name in enumerate(CATEGORY_NAMES)} | {THREAD_START: CATEGORY_NAMES.index("other")}
    return np.fromiter(map(numbers.__getitem__, found), np.int32)
