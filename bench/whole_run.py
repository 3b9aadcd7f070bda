"""What the profiler adds to whole jobs on two ranks, from launch to exit, with the spool on and without samples."""

import argparse
import math
import random
import re
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import targets
from launchers import Settings, launcher
from overhead import serves
from turns import Run, clean_up_when_signalled, run_in_turns

MELT = Path("/usr/share/lammps/examples/melt/in.melt")


@dataclass(frozen=True)
class Job:
    name: str
    mpi: str
    words: list[str]
    target_percent: float = math.inf
    is_empty: bool = False


def melt(steps: int, folder: Path) -> list[str]:
    script = folder / f"in.melt.{steps}"
    script.write_text(re.sub(r"(?m)^run\b.*", f"run {steps}", MELT.read_text()))
    return ["lmp", "-in", str(script), "-log", "none"]


def jobs(build: Path, folder: Path) -> list[Job]:
    """The empty jobs do next to nothing, so they show what starting and ending cost."""
    madbench = f"{build}/bin/madbench"
    found = [
        Job("MADbench, NPIX 2500", "mpich", [madbench, "2500", "4", "1"], 0.3),
        Job("MADbench, NPIX 64", "mpich", [madbench, "64", "2", "1"], is_empty=True),
    ]
    if MELT.exists():
        found.append(Job("LAMMPS, 2500 steps", "openmpi", melt(2500, folder), 0.3))
        found.append(Job("LAMMPS, 0 steps", "openmpi", melt(0, folder), is_empty=True))
    else:
        print(f"(no LAMMPS: {MELT} is missing)")
    return [*found, Job("ocean", "mpich", [f"{build}/bin/ocean", "classic", "32", "2000"], 1.5)]


def one_round(job: Job, tools: dict[str, Settings], turn_seconds: float) -> dict[str, float]:
    """Runs the job once with each tool, in a random order so that no place in it favours one."""
    with tempfile.TemporaryDirectory() as folder:
        runs = {}
        for tool in random.sample(list(tools), len(tools)):
            runs[tool] = Run([*launcher(job.mpi, 2, tools[tool]), *job.words], Path(folder, tool))
            runs[tool].folder.mkdir()
        run_in_turns(list(runs.values()), turn_seconds)
        if not any(runs["IPM"].folder.glob("*.ipm.xml")):
            sys.exit(f"{' '.join(runs['IPM'].command)} left no profile")
    return {tool: run.seconds for tool, run in runs.items()}


def median_interval(values: list[float]) -> tuple[float, float]:
    """Holds the true median with 95% confidence or more, whatever the distribution, given at least six values."""
    ordered, count = sorted(values), len(values)
    dropped = 0
    while sum(math.comb(count, below) for below in range(dropped + 2)) <= 0.025 * 2**count:
        dropped += 1
    return ordered[dropped], ordered[-1 - dropped]


def row(job: Job, tool: str, rounds: list[dict[str, float]]) -> str:
    plain = statistics.median(seconds["plain"] for seconds in rounds)
    added_ms = statistics.median(1000 * (seconds[tool] - seconds["plain"]) for seconds in rounds)
    added = [100 * (seconds[tool] / seconds["plain"] - 1) for seconds in rounds]
    median, (low, high) = statistics.median(added), median_interval(added)
    target = job.target_percent if tool == "IPM" else math.inf
    mark = "?" if median < target <= high else targets.mark(job.name, median < target)
    return (
        f"  {job.name:<21}{tool:<8}{plain:7.2f}{added_ms:+10.1f}{median:+8.2f}%{mark}"
        f"{low:+8.2f} to {high:+6.2f}{min(added):+9.2f} to {max(added):+6.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that make filled")
    parser.add_argument("--pairs", type=int, default=41, help="runs with and without the profiler; at least 6")
    parser.add_argument("--turn-ms", type=int, default=20, help="more than a job's length runs one after another")
    parser.add_argument("--control", action="store_true", help="also a second plain run, whose true value is 0")
    parser.add_argument("--peer", type=Path, help="another profiler's library")
    given = parser.parse_args()
    if given.pairs < 6:
        parser.error("fewer than 6 pairs give no interval")
    if given.turn_ms < 1:
        parser.error("a turn lasts at least 1 ms")
    build = given.build.resolve()
    clean_up_when_signalled()
    print(f"Time added to a whole job: medians of {given.pairs} pairs of runs, in turns of {given.turn_ms} ms.")
    print("The two empty jobs take no turns. The targets are 0.3% for MADbench and LAMMPS, and 1.5% for ocean;")
    print("! marks a miss, and ? an interval that reaches it, which more pairs narrow.")
    print("  job                  tool    plain s  added ms    added       95% interval     least and most")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory(dir="/dev/shm") as spool:
        for job in jobs(build, Path(folder)):
            ours = {"LD_PRELOAD": f"{build}/lib/libipm.so", "IPM_SPOOL": spool, "IPM_SAMPLE_HZ": "0"}
            tools = {"IPM": ours, "plain": {}}
            if given.control:
                tools["control"] = {}
            if given.peer and serves(given.peer, job.mpi):
                tools["peer"] = {"LD_PRELOAD": str(given.peer.resolve())}
            # IPM waits only as a job starts and ends, and turns would hide that.
            turn_seconds = math.inf if job.is_empty else given.turn_ms / 1000
            one_round(job, tools, turn_seconds)  # warms the file cache
            rounds = [one_round(job, tools, turn_seconds) for _ in range(given.pairs)]
            for tool in tools:
                if tool != "plain":
                    print(row(job, tool, rounds), flush=True)
    targets.exit_if_any_missed()


if __name__ == "__main__":
    main()
