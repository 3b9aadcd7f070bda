"""What a planted mistake is. A case states what was planted, and never what IPM says of it."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    program: Path | str  # a source, a script or a built program; or the name of an installed one
    arguments: str = ""
    ranks: int = 2
    mpi: str = "openmpi"
    launch: str = "--bind-to core"  # what stands between `mpiexec -n RANKS` and the program
    env: str = ""  # NAME=VALUE ...
    compiler: str = ""  # with its flags, if not the MPI's own
    prepare: str = ""  # a shell command that writes the job's input into the present folder
    dies: bool = False
    hangs: bool = False


@dataclass(frozen=True)
class Fault:
    kinds: tuple[str, ...]  # each of them names the cause rightly
    ranks: Collection[int | None] | None = None  # those at fault; None where no rank is more so than another


@dataclass(frozen=True)
class Case:
    name: str
    fault: Fault
    sick: Job
    fixed: Job  # does the same work, and mends `fault` alone
    second: Fault | None = None  # a smaller fault, which both jobs have
    says: tuple[str, ...] = ()  # patterns that the first finding must have
    never_says: tuple[str, ...] = ()  # and that no finding of either job may have
    saves_time: bool = True
    starts_slowly: bool = False  # so the time before MPI_Init counts


def fault(kinds: str, *ranks: int | None) -> Fault:
    return Fault(tuple(kinds.split()), ranks or None)


def twins(folder: Path, case: Case, suffix: str = ".ipm.xml") -> tuple[Path, Path]:
    """Where the files of the sick job and of the fixed one lie."""
    return folder / case.name / f"sick{suffix}", folder / case.name / f"fixed{suffix}"
