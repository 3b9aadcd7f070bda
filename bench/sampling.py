"""What sampling at its usual rate adds to real applications and to a rank's memory, and whether it agrees with perf."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import targets
from launchers import Settings, launcher
from overhead import build, peak_mb
from turns import clean_up_when_signalled
from whole_run import Job, melt, one_round, row

Amounts = dict[str, float]

APPLICATIONS = Path(__file__).resolve().with_name("applications")
USUAL_HERTZ = 250
COST_TARGET_PERCENT, MEMORY_TARGET_MB, AGREEMENT_TARGET_POINTS = 0.5, 1, 3
THREADS, COMPARED_FUNCTIONS = 8, 10


def settings(prefix: Path, hertz: int, spool: str) -> Settings:
    return {"LD_PRELOAD": f"{prefix}/lib/libipm.so", "IPM_SPOOL": spool, "IPM_SAMPLE_HZ": str(hertz)}


def prepared(application: str, folder: Path) -> Path:
    (case := folder / application).mkdir()
    subprocess.run([APPLICATIONS / f"{application}.sh"], cwd=case, check=True, capture_output=True)
    return case


def lammps(steps: int, folder: Path) -> Job:
    return Job("LAMMPS", "openmpi", melt(steps, folder), COST_TARGET_PERCENT)


def gromacs(steps: int, folder: Path) -> Job:
    options = f"-quiet mdrun -nobackup -notunepme -dlb no -ntomp 1 -nsteps {steps} -s".split()
    return Job(
        "GROMACS", "openmpi", ["gmx_mpi", *options, f"{prepared('gromacs', folder)}/water.tpr"], COST_TARGET_PERCENT
    )


def openfoam(folder: Path) -> Job:
    words = ["WM_PROJECT_DIR=/usr/share/openfoam", "icoFoam", "-parallel", "-case", str(prepared("openfoam", folder))]
    return Job("OpenFOAM", "openmpi", words)


def cost(prefix: Path, folder: Path, spool: str, pairs: int) -> None:
    print(f"Time that sampling adds to a profiled job: medians of {pairs} pairs; the target is {COST_TARGET_PERCENT}%.")
    print("  job                  tool    plain s  added ms    added       95% interval     least and most")
    tools = {"IPM": settings(prefix, USUAL_HERTZ, spool), "plain": settings(prefix, 0, spool)}
    for job in (lammps(10000, folder), gromacs(4000, folder)):
        rounds = [one_round(job, tools, turn_seconds=0.02) for _ in range(1 + pairs)]
        print(row(job, "IPM", rounds[1:]), flush=True)  # the first warms the file cache


def memory(prefix: Path, folder: Path, spool: str, _pairs: int) -> None:
    program = build("samples", "mpich", folder)

    def peak(hertz: int, threads: int) -> float:
        chosen = settings(prefix, hertz, spool) | {"PROBE_THREADS": str(threads)}
        return peak_mb(program, "mpich", chosen) or sys.exit("the probe failed")

    alone, with_threads = (peak(USUAL_HERTZ, threads) - peak(0, threads) for threads in (0, THREADS))
    print(f"Peak resident memory that sampling adds, with full trees; the target is {MEMORY_TARGET_MB} MB per rank.")
    print(f"  per rank    {alone:5.2f} MB{targets.mark('memory of sampling', 0 < alone < MEMORY_TARGET_MB)}")
    print(f"  per thread  {(with_threads - alone) / THREADS:5.2f} MB")


def bare_name(function: str) -> str:
    """perf leaves out parameters and return types, and may spell a template's arguments otherwise."""
    name = function.replace("(anonymous namespace)", "anonymous")
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    return (name.partition("(")[0] or name).split()[-1].partition("@")[0]


def percentages(amounts: Amounts) -> Amounts:
    total = sum(amounts.values())
    return {name: 100 * amount / total for name, amount in amounts.items()}


def shares_by_perf(folder: Path, program: str) -> Amounts:
    command = f"perf report --input perf.data --stdio --quiet --show-nr-samples --comms {program} --sort symbol".split()
    listing = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    samples: Amounts = defaultdict(float)
    for count, symbol in re.findall(r"% +(\d+) +\[\.\] (.*?)[ -]*\n", listing):
        samples[bare_name(symbol)] += int(count)
    return percentages(samples)


def shares_by_ipm(prefix: Path, folder: Path) -> Amounts:
    """perf is told to leave the kernel out, since most users may not sample it."""
    (profile,) = folder.glob("*.ipm.xml")
    command = [f"{prefix}/bin/ipm", "export", str(profile), "--table", "samples", "--format", "json"]
    seconds: Amounts = defaultdict(float)
    for sample in json.loads(subprocess.run(command, check=True, capture_output=True).stdout):
        if sample["category"] != "kernel":
            seconds[bare_name(sample["function"] or "unknown")] += sample["seconds"]
    return percentages(seconds)


def perf(prefix: Path, folder: Path, spool: str, _pairs: int) -> None:
    print(f"Percent of CPU time in perf's {COMPARED_FUNCTIONS} largest named functions, by perf and by IPM in one run.")
    for job in (lammps(8000, folder), gromacs(4000, folder), openfoam(folder)):
        (place := folder / job.name).mkdir()
        record = [
            "perf",
            "record",
            "--quiet",
            "--output",
            "perf.data",
            "--no-buildid-cache",
            "--event",
            "cpu-clock:u",
            "--freq",
            "997",
        ]
        command = [*record, *launcher(job.mpi, 2, settings(prefix, USUAL_HERTZ, spool)), *job.words]
        subprocess.run(command, cwd=place, check=True, capture_output=True, stdin=subprocess.DEVNULL)
        program = next(word for word in job.words if "=" not in word)
        theirs, ours = shares_by_perf(place, program), shares_by_ipm(prefix, place)
        named = sorted((name for name in theirs if not name.startswith("0x")), key=lambda name: -theirs[name])
        print(job.name)
        for name in named[:COMPARED_FUNCTIONS]:
            agrees = abs(theirs[name] - ours.get(name, 0)) <= AGREEMENT_TARGET_POINTS
            print(
                f"  {theirs[name]:6.1f}{ours.get(name, 0):6.1f}{targets.mark(f'{job.name}: {name}', agrees)} {name}",
                flush=True,
            )


def main() -> None:
    benchmarks = {"cost": cost, "memory": memory, "perf": perf}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("build", type=Path, help="the folder that make filled")
    parser.add_argument("--pairs", type=int, default=15, help="runs with and without sampling; at least 6")
    given = parser.parse_args()
    if given.pairs < 6:
        parser.error("fewer than 6 pairs give no interval")
    clean_up_when_signalled()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory(dir="/dev/shm") as spool:
        benchmarks[given.benchmark](given.build.resolve(), Path(folder), spool, given.pairs)
    targets.exit_if_any_missed()


if __name__ == "__main__":
    main()
