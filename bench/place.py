"""Times `ipm place` on halo exchanges at 16 ranks per node, and compares its off-node bytes with 4 x 4 tiles."""

import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import targets
from centre_samples import crossings, halo, write_traffic

TARGET = 1.15


def measure(ipm: str, folder: Path, side: int, periodic: bool, shuffled: bool) -> None:
    pairs, tiles = halo(side, periodic, 1 if shuffled else None)
    profile = write_traffic(folder / "halo.ipm.xml", side**2, pairs, size=1)
    start = time.perf_counter()
    found = json.loads(subprocess.check_output([ipm, "place", profile, "--ranks-per-node", "16", "--format", "json"]))
    seconds = time.perf_counter() - start
    before, after = (found[f"off_node_bytes_{when}"] / crossings(pairs, tiles) for when in ("before", "after"))
    case = f"{'periodic' if periodic else 'open'}, {'shuffled' if shuffled else 'in rows'}"
    mark = targets.mark(f"{side**2:,} ranks, {case}: at most {TARGET} x the tiles' bytes", after <= TARGET)
    print(f"{side**2:6,} ranks, {case:18}  {before:.2f} -> {after:.2f}{mark} x the tiles' bytes  {seconds:5.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for case in [*itertools.product([32], (False, True), (False, True)), (128, False, False), (128, True, True)]:
            measure(sys.argv[1], Path(scratch), *case)
    targets.exit_if_any_missed()
