"""The hot path's cost in instructions, which no other work on the machine changes."""

import os
import platform
import subprocess
from pathlib import Path

import pytest
import skips
from job_facts import mpi_calls, tasks
from mpi_jobs import LIBRARY, MPIS, only_profile, run_job
from variant_builds import FIXED_ADDRESSES

# The most instructions that the library may add to a call of each pattern, as Debian 12 builds it by default.
LIMITS = {
    "null_send": {"mpich": 110, "openmpi": 110},
    "allreduce": {"mpich": 110, "openmpi": 110},
    "sendrecv": {"mpich": 190, "openmpi": 190},
    "nonblocking": {"mpich": 170, "openmpi": 140},  # 34 are MPICH's own, for statuses that the program ignores
    "empty_poll": {"mpich": 80, "openmpi": 80},
    "pwrite": {"mpich": 120, "openmpi": 120},
}
REFERENCE_COMPILER = "GCC: (Debian 12."
# Other compilers and flags choose other instructions. A call that takes a slow path costs more than this allows.
OTHER_BUILDS_FACTOR = 1.4
CALLS_PER_PATTERN = 20_009


def has_steady_cycles():
    source = Path("/sys/devices/system/clocksource/clocksource0/current_clocksource")
    return "nonstop_tsc" in Path("/proc/cpuinfo").read_text() or (source.exists() and source.read_text() == "tsc\n")


def allowed_factor():
    """The library's .comment section names each compiler that had a part in it."""
    listing = subprocess.check_output(["readelf", "--string-dump=.comment", LIBRARY], text=True)
    compilers = [line for line in listing.splitlines() if line.lstrip().startswith("[")]
    is_reference = all(REFERENCE_COMPILER in line for line in compilers) and "CFLAGS" not in os.environ
    return 1 if is_reference else OTHER_BUILDS_FACTOR


@pytest.mark.skipif(platform.machine() != "x86_64", reason=skips.NOT_X86_64)
@pytest.mark.parametrize("mpi", MPIS)
def test_no_pattern_costs_more_than_its_limit(mpi, built, tmp_path):
    if not has_steady_cycles():
        pytest.skip(skips.NO_STEADY_CYCLES)
    # Open MPI's handles are addresses. Random ones would now and then collide in the library's hash tables.
    job = run_job([*FIXED_ADDRESSES, built("instructions.c", mpi, "-O2", "-ldl")], tmp_path, ranks=1, mpi=mpi)
    assert job.returncode == 0, f"SIGTRAP would mean that a call blocked signals, as the lock does:\n{job.stderr}"
    calls = mpi_calls(tasks(only_profile(tmp_path))[0])
    assert calls["MPI_Send"][0] == calls["MPI_Iprobe"][0] == CALLS_PER_PATTERN, "only the profiled calls are recorded"

    added = {pattern: int(count) for pattern, count in map(str.split, job.stdout.splitlines())}
    print(f"Instructions added on {mpi}: {added}")
    factor = allowed_factor()
    assert added.keys() == LIMITS.keys()
    assert [pattern for pattern in added if not 0 < added[pattern] <= factor * LIMITS[pattern][mpi]] == []
