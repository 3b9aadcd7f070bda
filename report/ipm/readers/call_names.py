"""What a call does, told from its name: only for the profiles and the workload store that do not state it."""

import re
from functools import lru_cache

from ipm.model.calls import Call, Kind, Trait
from ipm.model.parts import CALC, IO, LBST, MPI

MPI_FAMILY, POSIX_FAMILY = "MPI", "POSIXIO"
_ALL_TO_ALL = r"allreduce|allgatherv?|alltoall[vw]?|reduce_scatter(_block)?"
_ROOTED = r"bcast|reduce|gatherv?|scatterv?"
_WAIT = r"wait(all|any|some)?"
_POLL = r"test(all|any|some)?|im?probe|request_get_status\w*|parrived|win_test"
_CREATE = (
    r"type_(contiguous|h?vector|h?indexed|struct|dup|commit|free|create_(?!keyval)\w+)"
    r"|comm_(i?dup\w*|split\w*|create(_group|_from_group)?|group|free)|(cart|graph|dist_graph)_(create\w*|sub)"
    r"|group_((range_)?(incl|excl)|union|intersection|difference|free)|intercomm_\w+"
)
# The first pattern that matches decides. MPI's names are matched without their prefix.
_MPI_KINDS = {
    Kind.SEND: r"i?[bsr]?send",
    Kind.SENDRECV: r"i?sendrecv(_replace)?",
    Kind.RECEIVE: r"m?(recv|probe)",
    Kind.POST: r"im?recv|start(all)?",
    Kind.WAIT: _WAIT,
    Kind.POLL: _POLL,
    Kind.BARRIER: r"barrier",
    Kind.ALL_TO_ALL: _ALL_TO_ALL,
    Kind.ROOTED: _ROOTED,
    Kind.COLLECTIVE: rf"i?(barrier|(ex)?scan|(neighbor_)?({_ALL_TO_ALL})|{_ROOTED})",
    Kind.PUT: r"r?(put|accumulate|get_accumulate)|fetch_and_op|compare_and_swap",
    Kind.GET: r"r?get",
    Kind.CREATE: _CREATE,
    Kind.READ: r"file_i?read\w*",
    Kind.WRITE: r"file_i?write\w*",
    Kind.META: r"file_\w+",
}
_POSIX_KINDS = {
    Kind.READ: r"[pf]?readv?(2|64)?|f?getw?[cs]|getw|getw?char|getline|getdelim|v?f?w?scanf",
    Kind.WRITE: r"[pf]?writev?(2|64)?|f?putw?[cs]|putw|putw?char|v?[fd]?w?printf|sendfile|splice|copy_file_range",
    Kind.META: r"(open(at)?|f(d|re)?open|creat|mko?stemps?|tmpfile|f?close|lseek|f(seek|tell)o?|f[gs]etpos|rewind"
    r"|ungetc|fflush|f(data)?sync|syncfs|sync_file_range|(posix_)?fallocate|f?truncate|unlink(at)?|remove"
    r"|rename(at2?)?|__[fl]?xstat)(64)?",
}
_MPI_TRAITS = {
    Trait.NONBLOCKING: r"i(?!m?probe|nit|nter|nfo|s_)\w+|file_i\w+|r(put|get|(get_)?accumulate)|comm_idup\w*",
    Trait.BLOCKS: rf"m?(recv|probe)|{_ROOTED}|{_WAIT}|s?send|sendrecv\w*|(ex)?scan|neighbor_[a-z]+"
    r"|win_(wait|start|complete)",
    Trait.SYNCHRONISES: rf"barrier|{_ALL_TO_ALL}|win_(fence|create|allocate|free)|comm_(dup|split|split_type|create)"
    r"|cart_(create|sub)",
    Trait.UNEVEN: r"i?(allgatherv|alltoall[vw]|reduce_scatter)(_init)?",
    Trait.ROOT_MOVES_ALL: r"(gather|scatter)v?",
    Trait.DRIVES_TRANSFERS: rf"{_WAIT}|start(all)?|win_(fence|flush\w*|unlock\w*)",
    Trait.STARTS_PERSISTENT: r"start(all)?",
    Trait.BROADCAST: r"i?bcast",
    Trait.ALLTOALL: r"i?alltoall[vw]?",
    Trait.ALLREDUCE: r"allreduce",
    Trait.MANY_REQUESTS: r"(wait|test)(all|any|some)",
    Trait.WAITS_FOR_ALL: r"waitall",
    Trait.REPEATS: rf"{_POLL}|waitsome",
    Trait.MAKES_HANDLE: rf"(?!\w+_(free|commit)$)({_CREATE})",
    Trait.FINALIZES: r"finalize",
}
_PART_OF_KIND = {Kind.BARRIER: LBST, Kind.READ: IO, Kind.WRITE: IO, Kind.META: IO}


@lru_cache(maxsize=4096)
def call_from_name(name: str) -> Call:
    """A name that is not known here, such as those of IPM 2's OpenMP and CUDA rows, stays in CALC."""
    lower = name.lower()
    is_mpi, stem = lower.startswith("mpi_"), lower.removeprefix("mpi_")
    kinds = _MPI_KINDS if is_mpi else _POSIX_KINDS
    kind = next((kind for kind, pattern in kinds.items() if re.fullmatch(pattern, stem)), Kind.OTHER)
    if not is_mpi:
        return Call(name, "" if kind == Kind.OTHER else POSIX_FAMILY, kind, _PART_OF_KIND.get(kind, CALC), frozenset())
    traits = frozenset(trait for trait, pattern in _MPI_TRAITS.items() if re.fullmatch(pattern, stem))
    return Call(name, MPI_FAMILY, kind, _PART_OF_KIND.get(kind, MPI), traits)
