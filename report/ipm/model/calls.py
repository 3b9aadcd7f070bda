"""What kind of thing each MPI or I/O call does, told from its name."""

import re
from enum import IntEnum
from functools import lru_cache


class Kind(IntEnum):
    SEND = 0
    SENDRECV = 1
    RECEIVE = 2  # blocking, probes included
    POST = 3  # a nonblocking receive, or the start of a persistent request
    WAIT = 4
    POLL = 5
    BARRIER = 6
    ALL_TO_ALL = 7  # a blocking collective that no rank leaves before all have entered
    ROOTED = 8  # a blocking collective with a root
    COLLECTIVE = 9  # any other: scans, neighbourhood and nonblocking collectives
    PUT = 10
    GET = 11
    CREATE = 12  # makes or frees a datatype, group or communicator
    OTHER_MPI = 13
    READ = 14
    WRITE = 15
    META = 16  # any other file I/O: opens, closes, seeks, syncs
    OTHER = 17  # neither MPI nor I/O: IPM 2's OpenMP and CUDA rows


_ALL_TO_ALL = r"allreduce|allgatherv?|alltoall[vw]?|reduce_scatter(_block)?"
_ROOTED = r"bcast|reduce|gatherv?|scatterv?"
_PATTERNS = {
    Kind.SEND: r"mpi_i?[bsr]?send",
    Kind.SENDRECV: r"mpi_i?sendrecv(_replace)?",
    Kind.RECEIVE: r"mpi_m?(recv|probe)",
    Kind.POST: r"mpi_(im?recv|start(all)?)",
    Kind.WAIT: r"mpi_wait(all|any|some)?",
    Kind.POLL: r"mpi_(test(all|any|some)?|im?probe|request_get_status\w*|parrived|win_test)",
    Kind.BARRIER: r"mpi_barrier",
    Kind.ALL_TO_ALL: rf"mpi_({_ALL_TO_ALL})",
    Kind.ROOTED: rf"mpi_({_ROOTED})",
    Kind.COLLECTIVE: rf"mpi_i?(barrier|(ex)?scan|(neighbor_)?({_ALL_TO_ALL})|{_ROOTED})",
    Kind.PUT: r"mpi_(r?(put|accumulate|get_accumulate)|fetch_and_op|compare_and_swap)",
    Kind.GET: r"mpi_r?get",
    Kind.CREATE: r"mpi_(type_(contiguous|h?vector|h?indexed|struct|dup|commit|free|create_(?!keyval)\w+)"
    r"|comm_(i?dup\w*|split\w*|create(_group|_from_group)?|group|free)|(cart|graph|dist_graph)_(create\w*|sub)"
    r"|group_((range_)?(incl|excl)|union|intersection|difference|free)|intercomm_\w+)",
    Kind.READ: r"mpi_file_i?read\w*|[pf]?readv?(2|64)?|f?getw?[cs]|getw|getchar|getline|getdelim|v?f?w?scanf",
    Kind.WRITE: r"mpi_file_i?write\w*|[pf]?writev?(2|64)?|f?putw?[cs]|putw|putchar|v?[fd]?w?printf"
    r"|sendfile|copy_file_range",
    Kind.OTHER: r"@.*|cu.*|omp_.*|mon_.*",
    Kind.META: r"mpi_file_\w+|(?!mpi_).*",
}
IO_KINDS = (Kind.READ, Kind.WRITE, Kind.META)


@lru_cache(maxsize=4096)
def kind_of(call: str) -> Kind:
    name = call.lower()
    return next((kind for kind, pattern in _PATTERNS.items() if re.fullmatch(pattern, name)), Kind.OTHER_MPI)
