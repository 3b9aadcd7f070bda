"""MADbench's two remaps side by side on two ranks, by the program's own timer.

remap.py MADBENCH
"""

import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import targets

NPIX, NBIN = 2500, 4
ROUNDS = 5
TARGETS = {1: 4, 2: 3}  # the least speed-up, by the number of gangs


def remap_seconds(madbench: Path, gangs: int, method: str, folder: str) -> float:
    command = ["mpiexec.mpich", "-bind-to", "core", "-n", 2, madbench, "--remap", method, NPIX, NBIN, gangs]
    output = subprocess.check_output(list(map(str, command)), cwd=folder, stdin=subprocess.DEVNULL, text=True)
    (seconds,) = re.findall(r"^remap +(\S+) s$", output, re.MULTILINE)
    return float(seconds)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    madbench = Path(sys.argv[1]).resolve()
    print(
        f"Seconds in remap at NPIX {NPIX}, NBIN {NBIN}: medians of {ROUNDS} interleaved runs. ! marks a missed target."
    )
    print("  gangs  pdgemr2d    custom  speed-up  target  least and most")
    with tempfile.TemporaryDirectory() as folder:
        for gangs, target in TARGETS.items():
            rounds = [
                [remap_seconds(madbench, gangs, method, folder) for method in ("pdgemr2d", "custom")]
                for _ in range(ROUNDS)
            ]
            general, custom = map(statistics.median, zip(*rounds, strict=True))
            ratios = [slow / fast for slow, fast in rounds]
            speed_up = statistics.median(ratios)
            mark = targets.mark(f"the speed-up with NGANG {gangs}", speed_up >= target)
            print(
                f"  {gangs:5}{general:10.3f}{custom:10.3f}{speed_up:9.1f}{mark}{target:8}"
                f"  {min(ratios):.1f} to {max(ratios):.1f}",
                flush=True,
            )
    targets.exit_if_any_missed()


if __name__ == "__main__":
    main()
