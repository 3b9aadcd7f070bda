"""Times `ipm place` on halo exchanges at 16 ranks a node, and compares its off-node bytes with those of 4 x 4 tiles."""

import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from centre_samples import crossings, halo, write_traffic

TARGET = 1.15


def measure(ipm: str, folder: Path, side: int, periodic: bool, shuffled: bool) -> float:
    pairs, tiles = halo(side, periodic, 1 if shuffled else None)
    profile = write_traffic(folder / "halo.ipm.xml", side**2, pairs, size=1)
    start = time.perf_counter()
    found = json.loads(subprocess.check_output([ipm, "place", profile, "--ranks-per-node", "16", "--format", "json"]))
    seconds = time.perf_counter() - start
    before, after = (found[f"off_node_bytes_{when}"] / crossings(pairs, tiles) for when in ("before", "after"))
    case = f"{'periodic' if periodic else 'open'}, {'shuffled' if shuffled else 'in rows'}"
    print(f"{side**2:6,} ranks, {case:18}  {before:.2f} -> {after:.2f} x the tiles' bytes  {seconds:5.1f} s")
    return float(after)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        cases = [*itertools.product([32], (False, True), (False, True)), (128, False, False), (128, True, True)]
        worst = max(measure(sys.argv[1], Path(scratch), *case) for case in cases)
    sys.exit(0 if worst <= TARGET else f"place missed its target of {TARGET} x")
