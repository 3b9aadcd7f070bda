"""What a call does, as the profile states it. No analysis or view learns that from the call's name."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto


class Kind(IntEnum):
    SEND = auto()
    SENDRECV = auto()
    RECEIVE = auto()  # blocking, probes included
    POST = auto()  # a nonblocking receive, or the start of a persistent request
    WAIT = auto()
    POLL = auto()
    BARRIER = auto()
    ALL_TO_ALL = auto()  # a blocking collective that no rank leaves before all have entered
    ROOTED = auto()  # a blocking collective with a root
    COLLECTIVE = auto()  # any other: scans, neighbourhood and nonblocking collectives
    PUT = auto()
    GET = auto()
    CREATE = auto()  # makes or frees a datatype, group or communicator
    READ = auto()
    WRITE = auto()
    META = auto()  # any other file I/O: opens, closes, seeks, syncs
    OTHER = auto()


class Trait(Enum):
    NONBLOCKING = auto()  # starts an operation that a later call completes
    BLOCKS = auto()  # may wait for a message from another rank
    SYNCHRONISES = auto()  # no rank leaves before all have entered
    UNEVEN = auto()  # a collective whose size differs between ranks
    ROOT_MOVES_ALL = auto()  # the root sends or receives a block for every rank
    DRIVES_TRANSFERS = auto()  # has no bytes of its own, but other calls' messages travel inside it
    STARTS_PERSISTENT = auto()
    BROADCAST = auto()
    ALLTOALL = auto()
    ALLREDUCE = auto()
    MANY_REQUESTS = auto()
    WAITS_FOR_ALL = auto()
    REPEATS = auto()  # timing decides how often a program calls it
    MAKES_HANDLE = auto()
    FINALIZES = auto()


@dataclass(frozen=True)
class Call:
    name: str
    family: str  # such as MPI or POSIXIO; empty where unknown
    kind: Kind
    part: str  # the part of the wall time that it counts in
    traits: frozenset[Trait]

    def __str__(self) -> str:
        return self.name
