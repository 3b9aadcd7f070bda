"""Other applications, whose mistakes were planted after the rules had been written."""

from pathlib import Path

from corpus.case import Case, Job, fault
from corpus.first import ON_ONE_CORE, OVER_TCP, PROGRAMS, quoted

PETSC = next(Path("/usr/lib/petscdir").glob("*/*-real"), "")


def petsc(arguments: str, **how) -> Job:
    return Job(PROGRAMS / "poisson.py", arguments, env=f"PETSC_DIR={PETSC}", **how)


def meep(settings: str, **how) -> Job:
    prepare = f"cp {quoted(PROGRAMS / 'pulse.ctl')} ."
    return Job("meep", f"{settings} pulse.ctl", env="GUILE_AUTO_COMPILE=0", prepare=prepare, **how)


OUTPUT = "serial_io formatting io_bound"
CASES = [
    Case("petsc-10-90", fault("late_rank", 1), petsc("200 100 uneven"), petsc("200 100")),
    Case("petsc-one-assembler", fault("late_rank", 0), petsc("500 3 one-assembler"), petsc("500 3")),
    Case("petsc-text", fault(OUTPUT), petsc("200 30 text"), petsc("200 30 binary")),
    Case(
        "petsc-over-tcp",
        fault("latency_bound_reductions communication_bound"),
        petsc("150 150", launch=OVER_TCP),
        petsc("150 150"),
    ),
    Case("meep-output", fault(OUTPUT), meep("every=0.1"), meep("every=1000")),
    Case("meep-on-one-core", fault("shared_cores"), meep("duration=2", launch=ON_ONE_CORE), meep("duration=2")),
    Case(
        "meep-idle-core",
        fault("idle_cores"),
        meep("duration=50", ranks=1, launch="--bind-to none"),
        meep("duration=50"),
    ),
]
