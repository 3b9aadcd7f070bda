"""What the library costs a process: time per call, resident memory, and start-up where there is no MPI.

    overhead.py calls|growth|memory|startup LIBRARY [PEER]

PEER is another profiler's library. Its figures stand beside ours, on the MPI that it was built for.
"""

import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import targets
from launchers import Settings, launcher

PROBES = Path(__file__).resolve().parent / "probes"
MPI_LIBRARIES = {"mpich": "libmpich.so", "openmpi": "libmpi.so.40"}
RUNS, QUIET_RUNS = 11, 3
MEMORY_TARGET_MB = 2
STARTUP_TARGET_MS = 1
GROWTH_TARGET = 2


@dataclass(frozen=True)
class Setup:
    title: str
    probe: str
    target: float
    ranks: tuple[int, ...] = (1, 2)
    argument: str = ""
    in_library: bool = False


@dataclass(frozen=True)
class Cost:
    bare_ns: float
    floor_ns: float
    added_ns: float

    @property
    def ratio(self) -> float:
        return self.added_ns / self.floor_ns


SETUPS = [
    Setup("MPI calls", "calls", 1.25),
    Setup("MPI calls under MPI_THREAD_MULTIPLE", "calls", 1.5, argument="multiple"),
    Setup("MPI calls from a shared library", "calls", 1.25, in_library=True),
    Setup("File writes", "writes", 1.25, ranks=(1,)),
]


def installed_mpis() -> list[str]:
    return [mpi for mpi in MPI_LIBRARIES if shutil.which(f"mpicc.{mpi}")]


def serves(peer: Path, mpi: str) -> bool:
    needs = subprocess.run(["ldd", peer], capture_output=True, text=True).stdout
    linked = [name for name, library in MPI_LIBRARIES.items() if library in needs]
    return not linked or mpi in linked


def tools(library: Path, peer: Path | None, mpi: str, spool: str) -> dict[str, Settings]:
    ours = {"LD_PRELOAD": str(library), "IPM_REPORT": "none"}
    found = {"IPM": ours, "with spool": {**ours, "IPM_SPOOL": spool}}
    return {**found, "peer": {"LD_PRELOAD": str(peer)}} if peer and serves(peer, mpi) else found


def build(probe: str, mpi: str, folder: Path, in_library: bool = False) -> Path:
    compiler = [f"mpicc.{mpi}", "-O2", "-g", "-Wall", "-Wextra", "-Werror"]
    part, program = PROBES / f"{probe}.c", folder / probe
    if in_library:
        subprocess.run([*compiler, "-shared", "-fPIC", part, "-o", folder / "libprobe.so"], check=True)
        part = folder / "libprobe.so"
    subprocess.run([*compiler, PROBES / "main.c", part, "-ldl", "-o", program], check=True)
    return program


def results(program: Path, mpi: str, ranks: int, settings: Settings, key: str, argument: str = "") -> list[list[str]]:
    """The words after `key` on each line that the probe starts with it."""
    command = [*launcher(mpi, ranks, settings), str(program), argument]
    job = subprocess.run(command, cwd=program.parent, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if job.returncode:
        print(f"({' '.join(command)} failed: {job.stderr.strip()[-300:]})", file=sys.stderr)
    return [line.split()[1:] for line in job.stdout.splitlines() if line.startswith(f"{key} ")]


def figure(what: str, tool: str, value: float | None, target: float) -> str:
    """The peer has no target."""
    is_met = tool == "peer" or (value is not None and value <= target)
    text = "failed" if value is None else f"{value:.2f}"
    return f"{text:>11}{targets.mark(f'{what} ({tool})', is_met)}"


def undisturbed(costs: list[Cost]) -> Cost:
    """The middle one of the runs with the fastest bare calls. A busy twin hyperthread slows all but the floor."""
    quiet = sorted(sorted(costs, key=lambda cost: cost.bare_ns)[:QUIET_RUNS], key=lambda cost: cost.ratio)
    return quiet[len(quiet) // 2]


def call_rows(setup: Setup, mpi: str, columns: dict[str, Settings], folder: Path) -> Iterator[str]:
    program = build(setup.probe, mpi, folder, setup.in_library)
    for ranks in setup.ranks:
        runs: dict[str, dict[str, list[Cost]]] = defaultdict(lambda: defaultdict(list))
        for _ in range(RUNS):
            for tool, settings in columns.items():
                for name, *numbers in results(program, mpi, ranks, settings, "cost", setup.argument):
                    runs[name][tool].append(Cost(*map(float, numbers)))
        if not runs or not all(by_tool["IPM"] for by_tool in runs.values()):
            sys.exit("the probe failed under IPM")
        for name, by_tool in runs.items():
            costs = {tool: undisturbed(found) for tool, found in by_tool.items()}
            what = f"{mpi}: {setup.title}: {name}"
            figures = "".join(
                figure(what, tool, costs[tool].ratio if tool in costs else None, setup.target) for tool in columns
            )
            yield f"  {name:<13}{ranks:5}{costs['IPM'].bare_ns:9.1f}{costs['IPM'].floor_ns:9.1f}{figures}"


def calls(library: Path, peer: Path | None, folder: Path, spool: str) -> None:
    print("Time added to a call, in floors (two reads of the cycle counter). ! marks a missed target.")
    for mpi in installed_mpis():
        columns = tools(library, peer, mpi, spool)
        for setup in SETUPS:
            print(f"\n{mpi}: {setup.title}; target {setup.target}")
            print(f"  {'pattern':<13}ranks  bare ns floor ns" + "".join(f"{tool:>11} " for tool in columns))
            for row in call_rows(setup, mpi, columns, folder):
                print(row, flush=True)


def growth(library: Path, _peer: Path | None, folder: Path, _spool: str) -> None:
    print(f"Time added to a call, in floors, with 1, 10 and 100 times the usual number; target {GROWTH_TARGET} times")
    settings = {"LD_PRELOAD": str(library), "IPM_REPORT": "none"}
    for mpi in installed_mpis():
        for in_library in (False, True):
            print(f"\n{mpi}, from {'a shared library' if in_library else 'the program'}")
            program = build("growth", mpi, folder, in_library)
            runs: dict[str, dict[int, list[Cost]]] = defaultdict(lambda: defaultdict(list))
            for argument in ("", "multiple") * QUIET_RUNS:
                for name, *numbers in results(program, mpi, 1, settings, "cost", argument):
                    pattern, _, number = name.partition(":")
                    runs[pattern][int(number)].append(Cost(*map(float, numbers)))
            if not runs:
                sys.exit("the probe failed under IPM")
            for pattern, by_number in runs.items():
                ratios = {number: undisturbed(costs).ratio for number, costs in by_number.items()}
                grown = max(ratios.values()) / ratios[min(ratios)]
                figures = "".join(f"{number:6}:{ratio:6.2f}" for number, ratio in ratios.items())
                mark = targets.mark(f"{mpi}: growth with {pattern}", grown <= GROWTH_TARGET)
                print(f"  {pattern:<20}{figures}{grown:8.2f} x{mark}", flush=True)


def peak_mb(program: Path, mpi: str, settings: Settings, key: str = "peak_kib") -> float | None:
    peaks = [int(kib) for _ in range(3) for (kib,) in results(program, mpi, 2, settings, key)]
    return statistics.median(peaks) * 1024 / 1e6 if peaks else None


def memory(library: Path, peer: Path | None, folder: Path, spool: str) -> None:
    print(f"MB added to rank 0's peak resident memory by 3.6 million calls in 50,000 sizes; target {MEMORY_TARGET_MB}")
    for mpi in installed_mpis():
        program = build("memory", mpi, folder)
        bare = peak_mb(program, mpi, {}) or sys.exit("the probe failed")
        bare_code = peak_mb(program, mpi, {}, "code_kib") or math.nan
        for tool, settings in tools(library, peer, mpi, spool).items():
            peak = peak_mb(program, mpi, settings)
            added = figure(f"memory on {mpi}", tool, peak and peak - bare, MEMORY_TARGET_MB)
            code = (peak_mb(program, mpi, settings, "code_kib") or math.nan) - bare_code
            print(f"  {mpi:<9}{tool:<11}{added} of which {code:.2f} is code that a node's ranks share", flush=True)


def start_ms(environment: Settings) -> float:
    start = time.perf_counter()
    os.waitpid(os.posix_spawn("/bin/true", ["true"], environment), 0)
    return (time.perf_counter() - start) * 1e3


def startup(library: Path, peer: Path | None, _folder: Path, _spool: str) -> None:
    print(f"Milliseconds added to /bin/true, the fastest of 300 interleaved runs; target {STARTUP_TARGET_MS}")
    for tool, path in {"IPM": library, **({"peer": peer} if peer else {})}.items():
        for binding, bare in {"lazy binding": {}, "LD_BIND_NOW=1": {"LD_BIND_NOW": "1"}}.items():
            pairs = [(start_ms({**bare, "LD_PRELOAD": str(path)}), start_ms(bare)) for _ in range(300)]
            added = min(loaded for loaded, _ in pairs) - min(alone for _, alone in pairs)
            print(f"  {tool:<5}{binding:<15}{figure(f'start-up with {binding}', tool, added, STARTUP_TARGET_MS)}")


def main() -> None:
    benchmarks = {"calls": calls, "growth": growth, "memory": memory, "startup": startup}
    if len(sys.argv) not in (3, 4) or sys.argv[1] not in benchmarks:
        sys.exit(__doc__)
    library, *peers = (Path(word).resolve() for word in sys.argv[2:])
    for path in (library, *peers):
        if not path.is_file():
            sys.exit(f"there is no library at {path}")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory(dir="/dev/shm") as spool:
        benchmarks[sys.argv[1]](library, peers[0] if peers else None, Path(folder), spool)
    targets.exit_if_any_missed()


if __name__ == "__main__":
    main()
