"""A profile in memory: the facts of one job, as column tables.

`rank` is always a rank of MPI_COMM_WORLD. `region`, `call`, `site`, `file` and `communicator` are positions in the
profile's `regions`, `calls`, `sites`, `paths` and `communicators`, and mean the same on every rank. A float that is
unknown is NaN.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ipm.model.absent import Absent
from ipm.model.calls import Call, Kind, Trait
from ipm.model.columns import Floats, Ints, Mask, Table, Texts

MAIN = 0  # the region ipm_main: the whole run
NO_REGION = 1  # the region ipm_noregion: what happened outside all others
NONE = -1  # no parent, peer, site, file or communicator
NO_RANK = -2  # the peer MPI_PROC_NULL
SIZE_ROUNDED, SIZE_LOST = 2, 3  # values of Rows.folded
SUMMED = 4  # Rows.folded of a row that stands for a call's whole total, as in a terse profile


@dataclass(frozen=True)
class Job:
    format: int  # 0 for the logs of IPM 2 and earlier
    ipm_version: str
    cookie: str  # the job's identity; "nocookie" in most IPM 2 logs
    job_id: str  # the scheduler's, or "unknown"
    username: str
    allocation: str  # the account
    partition: str  # this and the next two are Slurm's, or ""
    step: str
    array_task: str  # JOB_INDEX
    program: str  # the executable's path
    script: str  # the name of what the program ran, if that is an interpreter; else ""
    command: str
    machine: str
    mpi_library: str
    settings: tuple[str, ...]  # IPM_NAME=value
    ranks: int  # the size of the world, absent ranks included
    start: float  # seconds since 1970
    wall_s: float  # of the slowest rank
    partial: bool
    absent: Absent

    @property
    def name(self) -> str:
        """The script's name, or the program's."""
        return self.script or (self.program or self.command.partition(" ")[0]).rpartition("/")[2] or "unknown"


class Region(NamedTuple):
    label: str
    parent: int  # comes before its children; NONE for ipm_main
    path: tuple[str, ...]  # the labels from the outermost region down; ipm_main is in no path but its own

    @property
    def name(self) -> str:
        return "/".join(self.path)


class Binary(NamedTuple):
    path: str
    is_program: bool
    build_id: str
    size: int
    mtime_ns: int


class Frame(NamedTuple):
    binary: Binary
    offset: int  # a return address


class ScriptLine(NamedTuple):
    function: str
    path: str
    line: int


class Running(NamedTuple):
    """Where a sample found a thread."""

    binary: Binary
    offset: int
    is_instruction: bool  # otherwise only the function is known, and the offset is its start


Site = tuple[Frame | ScriptLine, ...]  # innermost first
# A text is one of the four words below.
StackFrame = Frame | ScriptLine | Running | Call | str
KERNEL, GAP, FULL, UNKNOWN_CODE, PROFILER = "kernel", "gap", "full", "unknown", "profiler"
EMPTY_STACK = 0


class Timeline(NamedTuple):
    """Microseconds of each part in consecutive bins."""

    step_s: float
    part_us: dict[str, Ints]  # all but CALC, which is the rest


class Communicator(NamedTuple):
    """One communicator, or several with the same members, such as those that a loop makes and frees."""

    name: str  # the program's, or else made up
    size: int  # of both groups, for an intercommunicator
    members: tuple[range, ...]  # in rising order; those outside this world are left out, and absent ones may be
    site: int  # that made it
    made: int  # how many it stands for


class Calling(NamedTuple):
    """A call that a thread was in when a partial profile was made. It is also a row."""

    rank: int
    call: Call
    peer: int
    region: int
    site: int
    thread: int
    seconds: float
    comm_size: int
    members: tuple[range, ...]  # empty where unknown
    communicator: int = NONE


class LastStack(NamedTuple):
    """Where a rank was found by `ipm top --stacks`, or by `ipm run` as the job was told to end."""

    time_s: float  # since its wall time began
    frames: Site
    why: str  # there are no frames; docs/profile-format.md lists the words


@dataclass(frozen=True, eq=False)
class Tasks(Table):
    """One entry for each rank that is present, in rank order."""

    rank: Ints
    host: Ints  # a position in Profile.hosts
    state: Texts  # "finished", "running" or "dead"
    start: Floats
    wall_s: Floats
    memory_bytes: Floats
    init_s: Floats
    paused_s: Floats
    system_s: Floats  # CPU time in the kernel
    queued_s: Floats  # ready to run, but without a CPU
    call_cost_s: Floats
    idle_s: Floats  # in a partial profile, how long ago the last call ended
    threads: Ints
    omp_threads: Ints
    host_cpus: Ints  # that the scheduler allocated on its host; 0 where that is unknown
    host_gpus: Ints


@dataclass(frozen=True, eq=False)
class Times(Table):
    """One entry for each region that a rank entered, ipm_main too, sorted by rank and region.

    A region includes those nested in it.
    """

    rank: Ints
    region: Ints
    entries: Ints
    open: Mask  # never left
    wall_s: Floats
    part_s: dict[str, Floats]  # for each of Profile.parts
    cpu_s: Floats
    flops: Floats


@dataclass(frozen=True, eq=False)
class Counters(Table):
    """Hardware counters and declared flops. A region includes those nested in it."""

    rank: Ints
    region: Ints
    name: Texts
    value: Floats


@dataclass(frozen=True, eq=False)
class Rows(Table):
    """Every call of the job, each in its innermost region. Rows may share a key."""

    rank: Ints
    region: Ints
    call: Ints
    size: Ints  # of one call; the mean in a SUMMED row
    peer: Ints  # -1: no single peer; -2: MPI_PROC_NULL; -3: outside this world
    site: Ints
    file: Ints
    thread: Ints  # 0 initialised MPI
    communicator: Ints  # of a collective, a point-to-point call or a window; NONE where it names none or is unknown
    comm_size: Ints  # of a collective; 0 for other calls, and where it is unknown
    folded: Ints  # 0: exact; 1: site lost; 2: size rounded down too; 3: peer and size lost too; or SUMMED
    pending: Mask
    unfinished: Mask  # one call that has not returned: it has its time so far, and no size
    count: Ints
    bytes: Ints  # of all its calls
    seconds: Floats
    least_s: Floats  # this and greatest_s are the mean in a SUMMED row
    greatest_s: Floats


@dataclass(frozen=True, eq=False)
class Traffic(Table):
    """Messages by innermost region. Entries may share a key, and a peer outside this world is negative."""

    region: Ints
    source: Ints
    dest: Ints
    count: Ints
    bytes: Ints


@dataclass(frozen=True, eq=False)
class Files(Table):
    rank: Ints
    file: Ints
    reads: Ints
    bytes_read: Ints
    read_s: Floats
    writes: Ints
    bytes_written: Ints
    write_s: Floats
    metas: Ints
    meta_s: Floats


@dataclass(frozen=True, eq=False)
class Stacks(Table):
    """Each stack that a sample of any rank had, and each that leads to one. The first is EMPTY_STACK."""

    parent: Ints  # the stack without its innermost frame, which comes earlier
    frame: Ints  # the innermost: a position in Samples.frames

    def innermost(self, chosen: Mask) -> Ints:
        """For each stack, the longest chosen one among itself and those that lead to it, or else EMPTY_STACK."""
        found = np.where(chosen, np.arange(len(self)), self.parent)
        while not np.array_equal(further := found[found], found):
            found = further
        return found


@dataclass(frozen=True, eq=False)
class Roots(Table):
    """Whose samples, and when. Entries may share a key."""

    rank: Ints
    region: Ints  # the innermost
    thread: Ints  # 0 initialised MPI
    aside: Mask  # another thread's, while thread 0 was in a call


@dataclass(frozen=True, eq=False)
class Samples:
    """CPU time by root and stack. The last three are its columns, sorted by root."""

    frames: list[StackFrame]
    stacks: Stacks
    roots: Roots
    root: Ints
    stack: Ints
    seconds: Floats

    def __len__(self) -> int:
        return len(self.seconds)


class ModuleTable(NamedTuple):
    """A table that one of the library's modules wrote, with the rows of all ranks."""

    types: dict[str, str]  # of each column but `rank`: region, count, integer, real, seconds or text
    columns: dict[str, Any]  # `rank` first; an unknown region is NONE, and any other unknown value is masked


@dataclass(frozen=True, eq=False)
class Profile:
    path: Path
    job: Job
    parts: dict[str, str]  # the name of each part of the wall time, CALC first, and what it is in words
    hosts: list[str]
    regions: list[Region]
    calls: list[Call]
    sites: list[Site]
    paths: list[str]
    communicators: list[Communicator]
    tasks: Tasks
    times: Times
    counters: Counters
    rows: Rows
    sent: Traffic
    received: Traffic  # point-to-point only; empty in IPM 2's logs
    files: Files
    samples: Samples
    timelines: dict[int, Timeline]  # by rank
    calling: list[Calling]
    last_stacks: dict[int, LastStack]  # by rank
    module_tables: dict[str, ModuleTable]
    lost: dict[str, int]  # which limits were passed and how often, over all ranks
    stray_exits: dict[int, str]  # by rank, the first label by which it left a region that was not open

    @property
    def has_regions(self) -> bool:
        """Whether the program named any of its own."""
        return len(self.regions) > NO_REGION + 1

    @property
    def cut_short(self) -> bool:
        """Whether some rank is known not to have reached its end. An absent one is not."""
        return bool((self.tasks.state != "finished").any())

    @property
    def is_running(self) -> bool:
        return bool((self.tasks.state == "running").any())

    @property
    def fullness(self) -> tuple[bool, int]:
        """Of two profiles of one job, the greater holds more of it."""
        return not self.job.partial, len(self.tasks)

    def rows_of(self, is_wanted: Callable[[Call], bool]) -> Mask:
        return np.array([is_wanted(call) for call in self.calls], np.bool_).take(self.rows.call)

    def rows_of_kind(self, *kinds: Kind) -> Mask:
        return self.rows_of(lambda call: call.kind in kinds)

    def rows_in_part(self, *parts: str) -> Mask:
        return self.rows_of(lambda call: call.part in parts)

    def rows_with(self, trait: Trait) -> Mask:
        return self.rows_of(lambda call: trait in call.traits)

    def rows_inside(self, region: int) -> Mask:
        return np.ones(len(self.rows), np.bool_) if region == MAIN else self.inside(region).take(self.rows.region)

    def task_of(self, ranks: Ints) -> Ints:
        """Positions in `tasks`, which differ from the ranks only where some are absent."""
        return np.searchsorted(self.tasks.rank, ranks) if self.job.absent else ranks

    def host_of(self, ranks: Ints) -> Ints:
        """Positions in `hosts`; NONE for what is no rank that is present."""
        task = self.task_of(ranks).clip(0, len(self.tasks) - 1)
        return np.where(self.tasks.rank.take(task) == ranks, self.tasks.host.take(task), NONE)

    def time_of(self, ranks: Ints, regions: Ints) -> Ints:
        """Positions in `times`."""
        width = np.int64(len(self.regions))
        return np.searchsorted(self.times.rank * width + self.times.region, ranks * width + regions)

    def inside(self, region: int) -> Mask:
        """Which regions are this one or nested in it."""
        inside = np.zeros(len(self.regions), np.bool_)
        inside[region] = True
        for index in range(region + 1, len(self.regions)):
            inside[index] = inside[self.regions[index].parent]
        return inside

    def with_nested(self, own: Floats) -> Floats:
        """Given what each entry of `times` has of its own, adds what the regions nested in it have."""
        total = own.copy()
        for children, parents in self._levels:
            np.add.at(total, parents, total[children])
        return total

    def without_nested(self, total: Floats) -> Floats:
        """The reverse of `with_nested`."""
        own = total.copy()
        for children, parents in self._levels:
            np.subtract.at(own, parents, total[children])
        return own

    @cached_property
    def _levels(self) -> list[tuple[Ints, Ints]]:
        """The entries of `times` at each depth, deepest first, each with its parent's entry."""
        times = self.times
        depths = np.array([0, *(len(region.path) for region in self.regions[1:])])[times.region]
        parents = self.time_of(times.rank, np.array([region.parent for region in self.regions])[times.region])
        levels = (np.flatnonzero(depths == depth) for depth in range(depths.max(), 0, -1))
        return [(children, parents[children]) for children in levels]


Result = TypeVar("Result")


def cached_per_profile(analysis: Callable[[Profile], Result]) -> Callable[[Profile], Result]:
    """Keeps an analysis's result for as long as its profile lives. Callers must not change the result."""
    results: WeakKeyDictionary[Profile, Result] = WeakKeyDictionary()

    @wraps(analysis)
    def remembering(profile: Profile) -> Result:
        if profile not in results:
            results[profile] = analysis(profile)
        return results[profile]

    return remembering
