"""The ranks' stacks, merged into one tree. The insides of MPI and of other libraries are folded away."""

import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import NamedTuple

from ipm.analyses.binaries.categories import CategoryTable
from ipm.analyses.binaries.files import files_of
from ipm.analyses.binaries.lines import Code, look_up
from ipm.analyses.binaries.names import plain_names
from ipm.analyses.binaries.symbols import ENTRY, symbols_at
from ipm.analyses.breakdown import depth_first
from ipm.analyses.hangs.explain import explain_hang
from ipm.analyses.sites import Place, is_own_script, is_system_library, is_system_source
from ipm.base.text import named_ranks
from ipm.model.profile import Binary, Frame, Profile, ScriptLine, cached_per_profile

UNKNOWN_CALLERS = "(callers unknown)"
_MPI_CALL = re.compile(r"(?:wrap_|P)?(MPI_[A-Z][a-z]\w*)")
_WHY = {
    "elsewhere": "it is on another host. Run `ipm top --stacks` there.",
    "hidden": "its process cannot be seen from here. Run `ipm top --stacks` in the job's container.",
    "ended": "it had ended.",
    "late": "it did not stop in time. It may be frozen, or in an uninterruptible sleep.",
    "traced": "tracing is forbidden, as it is already being traced. Detach the debugger or strace.",
    "user": "tracing is forbidden, as it is another user's. Run as that user, or as root.",
    "yama": "tracing is forbidden by Yama. Run as root, or set `sysctl kernel.yama.ptrace_scope=0`.",
    "seccomp": "tracing is forbidden by a seccomp filter or a security module. Allow ptrace there; "
    "for a container, add `--cap-add SYS_PTRACE`.",
    "protected": "tracing is forbidden, as it is set-user-ID, not dumpable, or guarded by a security module. "
    "Run as root, with CAP_SYS_PTRACE.",
}


class Step(NamedTuple):
    text: str
    is_own: bool = False  # a place in the user's code


class Branch(NamedTuple):
    """One line of the tree."""

    ranks: list[int]
    depth: int  # how often the stacks have parted on the way here
    step: Step


class _Frame(NamedTuple):
    place: Place
    role: str  # "own", "library", "python", or "inside" for MPI and IPM


@cached_per_profile
def stack_tree(profile: Profile) -> list[Branch]:
    """Each step is followed by those that it leads to. A hang's culprits come first, and then the most ranks."""
    nodes: dict[tuple[int | None, Step], int] = {}
    ranks, forks = defaultdict(list), defaultdict[int | None, int](int)
    for rank, path in sorted(folded_stacks(profile).items()):
        node = None
        for step in path:
            forks[node] += (node, step) not in nodes
            node = nodes.setdefault((node, step), len(nodes))
            ranks[node].append(rank)
    hang, keys = explain_hang(profile), list(nodes)
    culprits = set(hang.culprits if hang else ())
    order = sorted(ranks, key=lambda node: (culprits.isdisjoint(ranks[node]), -len(ranks[node])))
    depths: dict[int | None, int] = {}
    branches = []
    for node in depth_first({node: keys[node][0] for node in order}):
        parent, step = keys[node]
        depths[node] = 0 if parent is None else depths[parent] + (forks[parent] > 1)
        branches.append(Branch(ranks[node], depths[node], step))
    return branches


def unseen_ranks(profile: Profile) -> list[str]:
    """A sentence for each reason why ranks are not in the tree."""
    by_reason = defaultdict(list)
    for rank, stack in profile.last_stacks.items():
        if not stack.frames:
            by_reason[_WHY.get(stack.why, "it could not be read.")].append(rank)
    return [
        f"No stack of {'each of ' * (len(ranks) > 1)}{named_ranks(ranks)}: {why}" for why, ranks in by_reason.items()
    ]


@cached_per_profile
def folded_stacks(profile: Profile) -> dict[int, list[Step]]:
    """By rank, outermost first."""
    sites = {stack.frames for stack in profile.last_stacks.values() if stack.frames}
    offsets: dict[Binary, set[int]] = defaultdict(set)
    for frame in (frame for site in sites for frame in site if isinstance(frame, Frame)):
        offsets[frame.binary].add(frame.offset - 1)
    table = CategoryTable()
    known: dict[Frame | ScriptLine, list[_Frame]] = {}
    for binary, wanted in offsets.items():
        known |= _frames_in(binary, sorted(wanted), _role(binary, table))
    folded = {site: _folded([it for frame in site for it in _frames(frame, known)][::-1]) for site in sites}
    return {rank: folded[stack.frames] for rank, stack in profile.last_stacks.items() if stack.frames}


def _role(binary: Binary, table: CategoryTable) -> str:
    name = PurePosixPath(binary.path).name
    category = table.listed(name, None)
    if category == "mpi" or name.startswith(("libipm.", "libipm-")):
        return "inside"
    if category == "python":
        return "python"
    is_installed = is_system_library(binary) or not (binary.is_program or is_own_script(binary.path))
    return "library" if category or is_installed else "own"


def _frames_in(binary: Binary, addresses: list[int], role: str) -> dict[Frame | ScriptLine, list[_Frame]]:
    """Only the user's own code needs lines, which are slow to look up."""
    if role == "own":
        codes = look_up(binary, addresses)
    else:
        symbols = [symbol.name for symbol in symbols_at(files_of(binary), addresses)]
        names = plain_names(filter(None, symbols), parameters=False)
        codes = {address: [Code(names[symbol])] for address, symbol in zip(addresses, symbols, strict=True) if symbol}
    return {
        Frame(binary, at + 1): [_Frame(Place(*code, binary.path, at + 1), role) for code in codes.get(at, [Code(None)])]
        for at in addresses
    }


def _frames(frame: Frame | ScriptLine, known: dict[Frame | ScriptLine, list[_Frame]]) -> list[_Frame]:
    return [_Frame(Place(*frame, frame.path, 0), "own")] if isinstance(frame, ScriptLine) else known[frame]


def _folded(frames: list[_Frame]) -> list[Step]:
    """Of a library, only the function by which it was entered stays. What MPI calls is MPI's, up to a callback."""
    steps, start = [] if frames[0].place.function == "main" else [Step(UNKNOWN_CALLERS)], 0
    if frames[0].place.function == ENTRY or _is_start(frames[1:3]):
        steps, start = [], next((at for at, frame in enumerate(frames) if at and frame.role != "library"), 0)
    is_inside, module = False, None
    for at, (place, role) in enumerate(frames[start:], start):
        if role == "own":
            is_own = is_own_script(place.module) and not is_system_source(place.file)
            is_inside, step = False, Step(str(place), is_own)
        elif is_inside or place.module == module:
            continue
        elif role == "inside":
            is_inside, step = True, Step(_call(frames[at:]))
        else:
            step = Step("the Python interpreter" if role == "python" else _entry(place))
        module = place.module
        if step not in steps[-1:]:  # Direct recursion stands once.
            steps.append(step)
    return steps


def _is_start(frames: list[_Frame]) -> bool:
    """For a program that is gone, and so has no names."""
    return any((frame.place.function or "").startswith("__libc_start_") for frame in frames)


def _call(frames: list[_Frame]) -> str:
    """IPM's wrappers for MPI are named after the call, and those for the C library bear the call's own name."""
    names = [frame.place.function for frame in frames if frame.place.function]
    if call := next(filter(None, map(_MPI_CALL.fullmatch, names)), None):
        return call[1]
    return _entry(frames[0].place) if not frames[0].place.function else frames[0].place.function


def _entry(place: Place) -> str:
    module = PurePosixPath(place.module).name
    return f"{place.function} ({module})" if place.function else module
