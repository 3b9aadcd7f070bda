"""What the library adds to MPI_Finalize, by ranks and by rows. The spool is on.

finalize.py LIBRARY [MOST_RANKS]
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import targets
from launchers import OPTIONS, Settings, launcher

SOURCE = Path(__file__).resolve().parent / "scale" / "finalize.c"
TARGET_MS = 20
SMALL_JOB_ROWS = 50
ROWS = (1000, 10_000, 100_000)


@dataclass(frozen=True)
class Job:
    mpi: str
    folder: Path
    library: Path

    def build(self) -> None:
        subprocess.run([f"mpicc.{self.mpi}", "-O2", SOURCE, "-o", self.folder / "finalize"], check=True)

    def finalize_ms(self, ranks: int, rows: int, settings: Settings) -> float:
        command = [*launcher(self.mpi, ranks, settings, is_bound=False), "./finalize", str(rows)]
        return float(subprocess.run(command, cwd=self.folder, capture_output=True, check=True, timeout=600).stdout)

    def show(self, ranks: int, rows: int, rounds: int) -> float:
        """Prints the medians of alternating runs, and returns their difference."""
        profile = self.folder / "job.ipm.xml"
        settings = {"LD_PRELOAD": str(self.library), "IPM_SPOOL": "spool", "IPM_OUTFILE": str(profile)}
        if rows > 10_000:
            settings["IPM_TABLE_ROWS"] = str(2 * rows)
        bare, profiled = [], []
        for _ in range(rounds):
            profile.unlink(missing_ok=True)
            bare.append(self.finalize_ms(ranks, rows, {}))
            profiled.append(self.finalize_ms(ranks, rows, settings))
        without, with_ipm = statistics.median(bare), statistics.median(profiled)
        written = profile.read_bytes().count(b"<hent ")
        added = with_ipm - without
        per_row = f"{added / written * 1000:11.2f}" if rows in ROWS else ""
        print(f"{ranks:6} {written:13} {without:9.1f} {with_ipm:12.1f} {added:9.1f} {per_row}".rstrip(), flush=True)
        return added


def measure(job: Job, most_ranks: int) -> None:
    print(f"\n{job.mpi}, on {len(os.sched_getaffinity(0))} cores")
    print(" ranks  rows written   bare ms  profiled ms  added ms  us per row")
    job.build()
    small = job.show(2, SMALL_JOB_ROWS, rounds=9)
    # MPICH polls without yielding, so where ranks share a core the scheduler's time slices are all that is measured.
    for ranks in (4, 8, 16, 32, 64):
        if ranks <= (most_ranks if job.mpi == "openmpi" else len(os.sched_getaffinity(0))):
            job.show(ranks, SMALL_JOB_ROWS, rounds=3)
    for rows in ROWS:
        job.show(2, rows, rounds=3)
    mark = targets.mark(f"a small job on {job.mpi}", small < TARGET_MS)
    print(f"Added to a small two-rank job: {small:.1f} ms{mark} (target: under {TARGET_MS})")


def main(library: str, most_ranks: str = "64") -> None:
    with tempfile.TemporaryDirectory() as folder:
        for mpi in OPTIONS:
            if shutil.which(f"mpicc.{mpi}"):
                measure(Job(mpi, Path(folder), Path(library).resolve()), int(most_ranks))
    targets.exit_if_any_missed()


if __name__ == "__main__":
    main(*sys.argv[1:])
