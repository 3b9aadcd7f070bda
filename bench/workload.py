"""Times `ipm workload` on 10,000 small profiles, against lxml merely parsing them on the same cores."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import targets
from centre_samples import write_small_jobs
from lxml import etree

JOBS = 10_000
TARGET = 5


def parse(path: Path) -> None:
    etree.parse(path)


def parse_seconds(paths: list[Path]) -> float:
    with multiprocessing.Pool(len(os.sched_getaffinity(0))) as pool:
        start = time.perf_counter()
        pool.map(parse, paths)
        return time.perf_counter() - start


def measure(*command: str | Path) -> tuple[float, str]:
    """Seconds, and the peak memory of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, f"{usage.ru_maxrss / 1024:.0f} MiB"


def main(ipm: str, folder: Path) -> None:
    logs, store = folder / "logs", folder / "store"
    paths = write_small_jobs(logs, JOBS)
    print(f"{JOBS:,} profiles of {sum(path.stat().st_size for path in paths) / JOBS / 1000:.0f} kB on average")
    parse_s = min(parse_seconds(paths) for _ in range(3))
    print(f"lxml's parse        {parse_s:6.2f} s")
    add_s, memory = measure(ipm, "workload", "add", store, logs)
    mark = targets.mark("the time to add the profiles", add_s <= TARGET * parse_s)
    print(f"add                 {add_s:6.2f} s  {memory}  {add_s / parse_s:.1f} x the parse{mark} (target: {TARGET})")
    seconds, memory = measure(ipm, "workload", "add", store, logs)
    print(f"add again           {seconds:6.2f} s  {memory}  {add_s / seconds:.0f} x quicker")
    seconds, memory = measure(ipm, "workload", "add", folder / "part", *sorted(logs.iterdir())[:3])
    print(f"add 3,000 of them   {seconds:6.2f} s  {memory}")
    seconds, memory = measure(ipm, "workload", "add", folder / "diagnosed", logs, "--all-findings")
    mark = targets.mark("the time to add them with all findings", seconds <= TARGET * parse_s)
    print(f"add --all-findings  {seconds:6.2f} s  {memory}  {seconds / parse_s:.1f} x the parse{mark}")
    seconds, memory = measure(ipm, "workload", "report", store, "-o", folder / "workload.html")
    print(f"report              {seconds:6.2f} s  {memory}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
    targets.exit_if_any_missed()
