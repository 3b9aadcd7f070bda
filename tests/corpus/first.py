"""The corpus against which the rules were written."""

import shlex
from dataclasses import replace
from pathlib import Path

from corpus.case import Case, Fault, Job, fault
from mpi_jobs import BUILD, ROOT
from recordings.jobs import XDLU

PROGRAMS = Path(__file__).with_name("programs")
SET_UPS = ROOT / "bench" / "applications"
UNBOUND = "--bind-to none"
ON_ONE_CORE = "--cpu-set 0 --bind-to core:overload-allowed"
OVER_TCP = "--bind-to core --mca btl self,tcp --mca btl_tcp_if_include lo"
SHARED_CORES = fault("shared_cores")


def quoted(path: Path) -> str:
    return shlex.quote(str(path))


def gromacs(system: str, steps: int, options: str = "", threads: int = 1, **how) -> Job:
    words = f"-quiet mdrun -nobackup -notunepme -dlb no -noconfout -s {system}.tpr -nsteps {steps} -ntomp {threads}"
    prepare = f"{quoted(SET_UPS / 'gromacs.sh')} && {quoted(PROGRAMS / 'gromacs.sh')}"
    return Job("gmx_mpi", f"{words} {options}", env=f"OMP_NUM_THREADS={threads}", prepare=prepare, **how)


def openfoam(settings: str = "") -> Job:
    prepare = f"END_TIME=0.005 {settings} {quoted(SET_UPS / 'openfoam.sh')}"
    return Job("icoFoam", "-parallel", env="WM_PROJECT_DIR=/usr/share/openfoam", prepare=prepare)


def lammps(steps: int, length: int = 12, filled: int = 12, side: int = 9, cut: float = 0.5, every: int = 0) -> Job:
    variables = {"steps": steps, "length": length, "filled": filled, "side": side, "cut": cut, "every": every}
    words = " ".join(f"-var {name} {value}" for name, value in variables.items())
    return Job("lmp", f"-in melt.lammps -log none {words}", prepare=f"cp {quoted(PROGRAMS / 'melt.lammps')} .")


def lu(order: int, block: int, rows: int, columns: int, times: int) -> Job:
    """A threshold of 0 turns the tester's own checks off."""
    orders = " ".join([str(order)] * times)
    lines = ["'LU'", "'MPI'", "'LU.out'", 6, times, orders, orders, 1, block, 1, 1, 1, 1, 1, rows, columns, 0.0, "F"]
    return Job(XDLU, mpi="mpich", prepare=f"printf '%s\\n' {shlex.join(map(str, lines))} > LU.dat")


def madbench(arguments: str) -> Job:
    return Job(BUILD / "bin" / "madbench", f"--remap custom {arguments}", mpi="mpich")


def spectral(how: str, threads: int = 2, launch: str = UNBOUND) -> Job:
    compiler = "mpicc.openmpi -fopenmp -lfftw3_mpi -lfftw3_omp -lfftw3"
    return Job(PROGRAMS / "spectral.c", how, 1, launch=launch, env=f"OMP_NUM_THREADS={threads}", compiler=compiler)


def own(source: str, arguments: str = "", **how) -> Job:
    return Job(PROGRAMS / source, arguments, **how)


def many(arguments: str, ranks: int = 16) -> Job:
    return own("many_ranks.c", arguments, ranks=ranks, launch=f"{UNBOUND} --mca mpi_yield_when_idle 1")


def late(name: str, pattern: str, *ranks: int) -> Case:
    return Case(name, fault("late_rank", *ranks), many(f"{pattern} late"), many(pattern))


def mixed(name: str, larger: Fault, second: Fault, parts: str, mpi: str = "mpich", **more) -> Case:
    """The first of the parts has the larger fault."""
    return Case(name, larger, own("mixed.c", parts, mpi=mpi), own("mixed.c", f"fixed-{parts}", mpi=mpi), second, **more)


GROMACS = [
    Case(
        "gromacs-half-empty",
        fault("late_rank", 0),
        gromacs("slab", 400, "-dd 2 1 1"),
        gromacs("slab", 400, "-dd 1 2 1"),
        says=("nbnxm|nonbonded",),
    ),
    Case(
        "gromacs-pme-rank",
        fault("late_rank", 0),
        gromacs("water", 400, "-npme 1"),
        gromacs("water", 400),
        never_says=(r"md\.log",),
    ),
    Case("gromacs-ranks-on-one-core", SHARED_CORES, gromacs("water", 20, launch=ON_ONE_CORE), gromacs("water", 20)),
    Case(
        "gromacs-threads-on-one-core",
        SHARED_CORES,
        gromacs("water", 300, threads=2, ranks=1),
        gromacs("water", 300, threads=2, ranks=1, launch=UNBOUND),
    ),
    Case(
        "gromacs-too-many-threads",
        SHARED_CORES,
        gromacs("water", 250, threads=4, launch=UNBOUND),
        gromacs("water", 250, launch=UNBOUND),
    ),
    Case(
        "gromacs-output",
        fault("serial_io", 0),
        gromacs("output", 400),
        gromacs("water", 400),
        never_says=(r"\b[Bb]uffer\b",),
    ),
]

OPENFOAM = [
    Case("openfoam-80-20", fault("late_rank", 0), openfoam("SHARE=0.8"), openfoam(), says=("Foam::",)),
    Case(
        "openfoam-text",
        fault("formatting"),
        openfoam("WRITE_INTERVAL=1"),
        openfoam("WRITE_INTERVAL=1 WRITE_FORMAT=binary"),
    ),
    Case(
        "openfoam-10-90-and-text",
        fault("late_rank", 1),
        openfoam("WRITE_INTERVAL=3 SHARE=0.1"),
        openfoam("WRITE_INTERVAL=3"),
        second=fault("formatting"),
    ),
]

LAMMPS = [
    Case(
        "lammps-half-empty-and-dumps",
        fault("late_rank", 0),
        lammps(1000, length=24, every=40),
        lammps(1000, length=24, cut=0.25, every=40),
        second=fault("formatting serial_io"),
        says=("PairLJCut",),
    ),
    Case(
        "lammps-dumps-and-uneven",
        fault("formatting"),
        lammps(350, cut=0.35, every=1),
        lammps(350, cut=0.35, every=350),
        second=fault("late_rank", 1),
    ),
    Case(
        "lammps-over-tcp",
        fault("communication_bound"),
        replace(lammps(20000, 4, 4, 3), launch=OVER_TCP),
        lammps(20000, 4, 4, 3),
    ),
]

LIBRARIES = [
    Case("lu-column-grid", fault("tiny_messages"), lu(400, 32, 2, 1, 20), lu(400, 32, 1, 2, 20)),
    Case(
        "madbench-block-and-turns",
        fault("late_rank", 0),
        madbench("1600 4 1 1400 2 2"),
        madbench("1600 4 1 64 2 2"),
        second=fault("serial_io io_bound late_sender"),
    ),
    Case("fftw-serial-section", fault("idle_threads"), spectral("serial"), spectral("parallel"), says=("filter",)),
    Case("fftw-idle-core", fault("idle_cores"), spectral("parallel", threads=1), spectral("parallel")),
    Case("fftw-threads-on-one-core", SHARED_CORES, spectral("parallel", launch="--bind-to core"), spectral("parallel")),
    Case(
        "h5py-independent-columns",
        fault("small_io"),
        own("write.py", "columns independent 12"),
        own("write.py", "rows collective 12"),
        says=(r"\brows\b|contiguous",),
        never_says=("[Kk]eep files open",),
    ),
    Case(
        "h5py-collective-columns",
        fault("io_bound small_io"),
        own("write.py", "columns collective 12"),
        own("write.py", "rows collective 12"),
        says=(r"write\.py:\d+",),
        never_says=("[Kk]eep files open",),
    ),
    Case(
        "coarrays",
        fault("late_rank", 1),
        own("heat.f90", "uneven", compiler="caf.openmpi"),
        own("heat.f90", "even", compiler="caf.openmpi"),
        says=("heat",),
    ),
]

SMALL = [
    Case(
        "kmeans-late-and-leak",
        fault("late_rank", 0),
        own("kmeans.py", "late leak"),
        own("kmeans.py", "leak"),
        second=fault("memory_growth"),
        says=("diagnose",),
    ),
    Case("kmeans-leak", fault("memory_growth"), own("kmeans.py", "leak"), own("kmeans.py"), saves_time=False),
    Case(
        "killed-leak",
        fault("memory_growth"),
        own("leak.py", "keep", dies=True),
        own("leak.py", "free"),
        saves_time=False,
    ),
    Case("slow-start", fault("slow_start"), own("early.py", "2"), own("early.py", "0"), starts_slowly=True),
    Case("fortran-text", fault("formatting"), own("text.f90", "formatted"), own("text.f90", "unformatted")),
    Case("crowded", SHARED_CORES, own("crowded.c", "3", launch=ON_ONE_CORE), own("crowded.c", "0")),
]

MANY_RANKS = [
    late("behind-a-chain", "chain", 11),
    late("behind-polling", "polling", 9),
    late("behind-iallreduce", "nonblocking", 3),
    late("behind-rows-and-columns", "grid", 13),
    late("unrelated-communicators", "ensemble", 5),
    Case("in-turns", fault("moving_imbalance"), many("moving late", 6), many("moving", 6)),
    late("busy-master", "farm", 0),
    late("coupled-models", "coupled", *range(8, 16)),
    Case(
        "behind-a-halo-and-output",
        fault("late_rank", 6),
        many("halo late output=2000", 20),
        many("halo output=2000", 20),
        second=fault("serial_io", 0),
    ),
    Case(
        "one-writer-and-late",
        fault("serial_io", 0),
        many("grid mild output=15000"),
        many("grid mild binary=15000"),
        second=fault("late_rank", 13),
    ),
    Case(
        "moving-and-output",
        fault("moving_imbalance"),
        many("moving late output=2500"),
        many("moving output=2500"),
        second=fault("serial_io", 0),
    ),
    Case(
        "deadlock",
        fault("deadlock", 4, 5, None),
        replace(many("deadlock late"), hangs=True),
        many("deadlock"),
        says=(r"\b4\b", r"\b5\b", "MPI_Recv"),
        saves_time=False,
    ),
]

LATE, TINY, SMALL_IO = fault("late_rank", 1), fault("tiny_messages"), fault("small_io")
REDUCTIONS, METADATA = fault("latency_bound_reductions"), fault("metadata")
MIXED = [
    mixed("late-and-messages", LATE, TINY, "chemistry=100 messages=15000", says=("chemistry",)),
    mixed("messages-and-late", TINY, LATE, "messages=80000 chemistry=20", "openmpi"),
    mixed("records-and-late", SMALL_IO, LATE, "records=50000 chemistry=20"),
    mixed("reductions-and-records", REDUCTIONS, SMALL_IO, "reductions=70000 records=10000"),
    mixed("opens-and-reductions", METADATA, REDUCTIONS, "settings=25000 reductions=15000", "openmpi"),
    mixed("whole-fields-and-late", fault("bandwidth_bound"), LATE, "halos=80 chemistry=20", "openmpi"),
    mixed("splits-and-opens", fault("setup_churn"), METADATA, "communicators=5000 settings=5000"),
    mixed("pauses-and-messages", fault("sleeping"), TINY, "pauses=45 messages=15000"),
]

CASES = [*GROMACS, *OPENFOAM, *LAMMPS, *LIBRARIES, *SMALL, *MANY_RANKS, *MIXED]
