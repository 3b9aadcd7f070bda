"""Real jobs whose times matter to a test. Other work would change those times, so their profiles are kept here.

`make record` runs them again.
"""

import sysconfig
from dataclasses import dataclass, field
from pathlib import Path

from mpi_jobs import BUILD

FOLDER = Path(__file__).parent
PROBLEMS_SOURCE = FOLDER / "problems.c"
USAGE_SOURCE, USAGE_FLAGS = FOLDER / "usage.c", ("-fopenmp",)
EXAMPLES = BUILD / "bin"
XDLU = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "", "scalapack/mpich-tests/xdlu")
PROBLEMS = [
    "late_rank",
    "serial_io",
    "moving_imbalance",
    "tiny_messages",
    "latency_bound_reductions",
    "late_sender",
    "bandwidth_bound",
    "small_io",
    "metadata",
    "polling",
    "setup_churn",
    "distorted",
]


@dataclass(frozen=True)
class Job:
    program: Path  # or its C source
    arguments: str = ""
    ranks: int = 2
    inputs: dict = field(default_factory=dict)  # the text of each file that it reads
    keeps_output: bool = False
    shares_a_core: bool = False  # on purpose
    flags: tuple = ()  # the compiler's
    env: dict = field(default_factory=dict)
    is_bound: bool = True  # each rank to a core


def lu(order, rows, columns):
    """ScaLAPACK's LU factorisation, on a grid of processes."""
    lines = ["'LU'", "'MPI'", "'LU.out'", 6, 1, order, order, 1, 32, 1, 1, 1, 1, 1, rows, columns, 1.0, "F"]
    return Job(XDLU, inputs={"LU.dat": "".join(f"{line}\n" for line in lines)})


def usage(arguments, ranks=2, **options):
    """Sampled, and unbound if there is one rank."""
    env = {"IPM_SAMPLE_HZ": "250"}
    return Job(USAGE_SOURCE, arguments, ranks, flags=USAGE_FLAGS, env=env, is_bound=ranks > 1, **options)


JOBS = {
    **{f"sick/{name}": Job(PROBLEMS_SOURCE, f"{name} sick") for name in PROBLEMS},
    "sick/sleeping_late_rank": Job(PROBLEMS_SOURCE, "sleeping_late_rank sick"),
    "sick/hidden_late_rank": Job(PROBLEMS_SOURCE, "hidden_late_rank sick"),
    "sick/starved": Job(PROBLEMS_SOURCE, "starved sick", shares_a_core=True),
    **{f"healthy/{name}": Job(PROBLEMS_SOURCE, f"{name} healthy") for name in [*PROBLEMS, "starved"]},
    "sick/idle_threads": usage("openmp 1", ranks=1),
    "healthy/idle_threads": usage("openmp 0", ranks=1),
    "sick/idle_cores": usage("steps 1", ranks=1),
    "healthy/idle_cores": usage("steps 2", ranks=1),
    "sick/shared_cores": usage("steps 3", shares_a_core=True),
    "healthy/shared_cores": usage("steps 1"),
    "sick/memory_growth": usage("leak"),
    "healthy/memory_growth": usage("level"),
    "sick/slow_start": usage("late 2000"),
    "healthy/slow_start": usage("late 0"),
    "applications/commtest": Job(EXAMPLES / "commtest", "blocking one-way 1 1 20"),
    "applications/ocean-1": Job(EXAMPLES / "ocean", "classic 16 30", ranks=1),
    "applications/ocean-2": Job(EXAMPLES / "ocean", "classic 16 30"),
    "applications/transpose": Job(EXAMPLES / "transpose", "24 100"),
    "applications/physics-blocks": Job(EXAMPLES / "physics", "blocks 100"),
    "applications/physics-cyclic": Job(EXAMPLES / "physics", "cyclic 100"),
    "applications/madbench-pdgemr2d": Job(EXAMPLES / "madbench", "--remap pdgemr2d 900 4 1 64 2 2", keeps_output=True),
    "applications/madbench-custom": Job(EXAMPLES / "madbench", "--remap custom 900 4 2 64 2 2", keeps_output=True),
    "applications/lu-2x1": lu(600, 2, 1),
    "applications/lu-1x2": lu(600, 1, 2),
    "phases/first": Job(FOLDER / "phases.c", "1000", ranks=1),
    "phases/second": Job(FOLDER / "phases.c", "1000", ranks=1),
    "phases/slower": Job(FOLDER / "phases.c", "1200", ranks=1),
}


def recording(name):
    """The path of a job's profile. Its programs are gone, so its sites are offsets and not lines."""
    return FOLDER / f"{name}.ipm.xml.gz"


def recorded_output(name):
    return FOLDER / f"{name}.txt"
