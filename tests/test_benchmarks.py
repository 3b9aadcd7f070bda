"""A benchmark that misses a target prints everything, and then fails."""

import sys

import pytest
from mpi_jobs import ROOT, run


@pytest.mark.parametrize(("custom_s", "missed"), [(0.2, []), (0.3, ["1"]), (0.5, ["1", "2"])])
def test_the_remap_against_its_targets(custom_s, missed, tmp_path):
    """The targets are speed-ups of 4 with one gang and 3 with two. A stand-in for MADbench states its own times."""
    madbench = tmp_path / "madbench"
    madbench.write_text(
        f'#!/bin/sh\n[ "$PMI_RANK" = 0 ] || exit 0\n[ "$2" = custom ] && echo remap {custom_s} s || echo remap 1 s\n'
    )
    madbench.chmod(0o755)
    done = run([sys.executable, ROOT / "bench" / "remap.py", madbench], tmp_path)
    rows = done.stdout.splitlines()[2:]
    assert [row.split()[0] for row in rows] == ["1", "2"]
    assert [row.split()[0] for row in rows if "!" in row] == missed
    assert done.returncode == (1 if missed else 0)
