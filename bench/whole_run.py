"""What the profiler adds to whole jobs on two ranks, from launch to exit, with the spool on as `ipm run` has it."""

import argparse
import math
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from overhead import Settings, serves

MELT = Path("/usr/share/lammps/examples/melt/in.melt")
MELT_STEPS = 500  # short jobs fit between a shared machine's disturbances, and make the fixed costs count for more
LAUNCHERS = {
    "mpich": ["mpiexec.mpich", "-bind-to", "core"],
    "openmpi": ["mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "core"],
}


@dataclass(frozen=True)
class Job:
    name: str
    mpi: str
    words: list[str]
    target_percent: float = math.inf


def jobs(build: Path, folder: Path) -> list[Job]:
    found = [Job("MADbench", "mpich", [f"{build}/bin/madbench", "1000", "16", "1"], 1)]
    if MELT.exists():
        (folder / "in.melt").write_text(f"{MELT.read_text()}\nrun {MELT_STEPS}\n")
        found.append(Job("LAMMPS melt", "openmpi", ["lmp", "-in", "in.melt", "-log", "none"], 1))
    else:
        print(f"(no LAMMPS: {MELT} is missing)")
    return [*found, Job("ocean", "mpich", [f"{build}/bin/ocean", "classic", "32", "2000"])]


def seconds(job: Job, settings: Settings, folder: Path) -> float:
    assignments = [f"{name}={value}" for name, value in settings.items()]
    command = [*LAUNCHERS[job.mpi], "-n", "2", "env", *assignments, *job.words]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    taken = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed: {done.stderr.strip()[-300:]}")
    profiles = list(folder.glob("*.ipm.xml"))
    if "IPM_SPOOL" in settings and not profiles:
        sys.exit(f"{' '.join(command)} left no profile")
    for profile in profiles:
        profile.unlink()
    return taken


def interleaved(job: Job, tools: dict[str, Settings], pairs: int, folder: Path) -> dict[str, list[float]]:
    """The order turns round each time, so that a drift in the machine's speed favours no tool."""
    seconds(job, {}, folder)  # warms the file cache
    times: dict[str, list[float]] = {tool: [] for tool in tools}
    for pair in range(pairs):
        for tool in list(tools)[:: -1 if pair % 2 else 1]:
            times[tool].append(seconds(job, tools[tool], folder))
    return times


def median_interval(values: list[float]) -> tuple[float, float]:
    """Holds the true median with 95% confidence or more, whatever the distribution, given at least six values."""
    ordered, count = sorted(values), len(values)
    dropped = 0
    while sum(math.comb(count, below) for below in range(dropped + 2)) <= 0.025 * 2**count:
        dropped += 1
    return ordered[dropped], ordered[-1 - dropped]


def fastest_quarter(times: list[float]) -> float:
    """Disturbances only add time, so the mean of these is the steadier figure on a busy machine."""
    return statistics.mean(sorted(times)[: len(times) // 4])


def row(job: Job, tool: str, plain: list[float], profiled: list[float]) -> str:
    added = [100 * (with_tool / without - 1) for without, with_tool in zip(plain, profiled, strict=True)]
    median, (low, high) = statistics.median(added), median_interval(added)
    missed = "!" if tool == "IPM" and median > job.target_percent else " "
    return (
        f"  {job.name:<13}{tool:<5}{statistics.median(plain):8.2f}{statistics.median(profiled):12.2f}"
        f"{median:+9.2f}%{missed}{low:+7.2f} to {high:+6.2f}{min(added):+9.2f} to {max(added):+6.2f}"
        f"{100 * (fastest_quarter(profiled) / fastest_quarter(plain) - 1):+16.2f}%"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that make filled")
    parser.add_argument("--pairs", type=int, default=41, help="runs with and without the profiler; at least 6")
    parser.add_argument("--peer", type=Path, help="another profiler's library")
    given = parser.parse_args()
    if given.pairs < 6:
        parser.error("fewer than 6 pairs give no interval")
    build = given.build.resolve()
    print(f"Time added to a whole job: medians of {given.pairs} interleaved pairs of runs.")
    print("The target for MADbench and LAMMPS is 1%; ! marks a miss.")
    print("  job          tool  plain s  profiled s     added       95% interval     least and most  fastest quarter")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory(dir="/dev/shm") as spool:
        for job in jobs(build, Path(folder)):
            tools = {"plain": {}, "IPM": {"LD_PRELOAD": f"{build}/lib/libipm.so", "IPM_SPOOL": spool}}
            if given.peer and serves(given.peer, job.mpi):
                tools["peer"] = {"LD_PRELOAD": str(given.peer.resolve())}
            times = interleaved(job, tools, given.pairs, Path(folder))
            plain = times.pop("plain")
            for tool, profiled in times.items():
                print(row(job, tool, plain, profiled), flush=True)


if __name__ == "__main__":
    main()
