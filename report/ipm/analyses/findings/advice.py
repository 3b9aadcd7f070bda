"""Advice that fits the code in hand. Its user can change an application's settings, but not its calls."""

import re
from enum import Enum, auto
from typing import NamedTuple

from ipm.analyses.binaries.categories import CategoryTable
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.samples.functions import file_name
from ipm.analyses.sites import is_system_library
from ipm.model.columns import Floats
from ipm.model.profile import NONE, Frame


class Topic(Enum):
    BALANCE = auto()
    GROUPS = auto()
    MESSAGES = auto()  # too many, too large, or too late
    REDUCTIONS = auto()
    OUTPUT = auto()
    TEXT = auto()
    PIECES = auto()  # of a file


class _Code(NamedTuple):
    name: str
    files: str  # a pattern for the names of its programs and libraries
    advice: dict[Topic, str]


_GROMACS_OUTPUT = "write less often (nstxout, nstvout, nstxout-compressed, nstlog and nstenergy)"
_LAMMPS_OUTPUT = "dump and print less often (the interval of dump, and thermo)"
_APPLICATIONS = [
    _Code(
        "GROMACS",
        r"gmx|libgromacs",
        {
            Topic.BALANCE: "turn on load balancing (-dlb yes), or cut the box where the atoms are even (-dd)",
            Topic.GROUPS: "choose another number of PME ranks (-npme; gmx tune_pme finds one), and leave -tunepme on",
            Topic.MESSAGES: "run fewer ranks with more threads each (-ntomp), or use PME ranks (-npme)",
            Topic.REDUCTIONS: "sum over all ranks less often (nstcalcenergy, nsttcouple and nstpcouple)",
            Topic.OUTPUT: _GROMACS_OUTPUT,
            Topic.TEXT: _GROMACS_OUTPUT,
        },
    ),
    _Code(
        "LAMMPS",
        r"lmp|liblammps",
        {
            Topic.BALANCE: "use the command balance or fix balance, or cut the box another way with processors",
            Topic.MESSAGES: "give each rank more atoms, or shorten the ghost cutoff (neighbor, comm_modify)",
            Topic.REDUCTIONS: "sum over all ranks less often (thermo, and neigh_modify every or check)",
            Topic.OUTPUT: _LAMMPS_OUTPUT,
            Topic.TEXT: f"{_LAMMPS_OUTPUT}, or give the dump a name that ends in .bin",
        },
    ),
    _Code(
        "OpenFOAM",
        r"libOpenFOAM|libPstream|\w+Foam$",
        {
            Topic.BALANCE: "give the ranks equally many cells (decomposeParDict, with the method scotch or simple)",
            Topic.MESSAGES: "give each rank more cells (numberOfSubdomains in decomposeParDict)",
            Topic.REDUCTIONS: "give each rank more cells, or use a solver with fewer iterations, such as GAMG",
            Topic.OUTPUT: "raise writeInterval in controlDict",
            Topic.TEXT: "set writeFormat binary in controlDict, or raise writeInterval",
        },
    ),
]
_LIBRARIES = [
    _Code(
        "FFTW",
        r"libfftw",
        {Topic.MESSAGES: "skip transposes (FFTW_MPI_TRANSPOSED_OUT and _IN), or run fewer ranks with more threads"},
    ),
    _Code(
        "PETSc",
        r"libpetsc",
        {
            Topic.BALANCE: "give the ranks equally many rows (PETSC_DECIDE), and let each assemble its own",
            Topic.MESSAGES: "give each rank more unknowns, or use a preconditioner that needs fewer iterations",
            Topic.REDUCTIONS: "use a pipelined method (-ksp_type pipecg or pgmres), or a stronger preconditioner",
        },
    ),
    _Code(
        "ScaLAPACK",
        r"libscalapack|libblacs|libmkl_(scalapack|blacs)",
        {
            Topic.BALANCE: "use a smaller block size NB, or another grid, so that all ranks hold equally many blocks",
            Topic.MESSAGES: "try fewer process rows or a larger block size NB",
        },
    ),
    _Code(
        "HDF5",
        r"libhdf5|lib[p]?netcdf",
        {
            Topic.PIECES: "give each rank whole rows (split the first index in C and Python, the last in Fortran), "
            "or store the dataset in chunks of the shape that a rank writes"
        },
    ),
]
_IN_ANY_LIBRARY = {
    Topic.MESSAGES: "call it less often with more data each time, or run it on fewer ranks",
    Topic.REDUCTIONS: "call it less often, or run it on fewer ranks",
    Topic.PIECES: "hand it larger pieces that lie together in the file",
}


def application_advice(job: Diagnosis, topic: Topic) -> str | None:
    paths = {frame.binary.path for site in job.profile.sites for frame in site if isinstance(frame, Frame)}
    return _known(_APPLICATIONS, {file_name(path) for path in {*paths, job.profile.job.program}}, topic)


def fitting(job: Diagnosis, topic: Topic, cost: Floats, for_own_code: str) -> str:
    """For a known application, or else for the library that makes most of these calls, or else `for_own_code`."""
    libraries = _libraries_under(job, cost)
    if advice := application_advice(job, topic) or _known(_LIBRARIES, set(libraries), topic):
        return advice
    if libraries and topic in _IN_ANY_LIBRARY:
        return f"The calls come from {libraries[-1]}: {_IN_ANY_LIBRARY[topic]}."
    return for_own_code


def _known(codes: list[_Code], files: set[str], topic: Topic) -> str | None:
    used = (code for code in codes if topic in code.advice and any(re.match(code.files, file) for file in files))
    return next((f"In {code.name}, {code.advice[topic]}." for code in used), None)


def _libraries_under(job: Diagnosis, cost: Floats) -> list[str]:
    """The installed libraries between the program and the call, innermost first. A language's own do not count."""
    row = job.main_row(cost)
    if row is None or (site := job.profile.rows.site[row]) == NONE:
        return []
    table, found = CategoryTable(), []
    for frame in job.profile.sites[site]:
        if not isinstance(frame, Frame) or not is_system_library(frame.binary):
            break
        if table.listed(name := file_name(frame.binary.path), None) not in ("mpi", "python", "other"):
            found.append(name)
    return found
