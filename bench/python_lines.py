"""The instructions that finding its Python line adds to an mpi4py call: python_lines.py STEPS WITHOUT WITH"""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

from targets import exit_if_any_missed, mark

TARGET_PERCENT = 10
CALLS = Path(__file__).parent / "python" / "calls.py"


def instructions(counter: str, library: str) -> dict[str, int]:
    settings = {"LD_PRELOAD": library, "IPM_LOG": "none", "IPM_REPORT": "none", "IPM_SAMPLE_HZ": "0"}
    output = subprocess.check_output([sys.executable, CALLS, counter], env=os.environ | settings)
    return {name: count for line in output.splitlines() for name, count in json.loads(line).items()}


def main() -> None:
    if platform.machine() != "x86_64":
        print("Counting instructions needs an x86-64 processor.")
        return
    counter, *libraries = (str(Path(word).resolve()) for word in sys.argv[1:])
    without, with_lines = (instructions(counter, library) for library in libraries)
    print(f"{'Instructions':44}{'native':>8}{'added':>8}   target: {TARGET_PERCENT}%")
    for name, native in without.items():
        added = with_lines[name] - native
        percent = 100 * added / native
        print(f"{name:44}{native:8}{added:8}{percent:7.1f}%{mark(f'a line for {name}', percent < TARGET_PERCENT)}")
    exit_if_any_missed()


if __name__ == "__main__":
    main()
