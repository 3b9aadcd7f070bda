"""Each program in cases/ on each MPI, against the right values in its comments."""

import pytest
from library.known_answers import CASES, directives, run_and_check
from mpi_jobs import MPIS


@pytest.mark.parametrize(
    ("case", "mpi"),
    [pytest.param(case, mpi, id=f"{case.stem}-{mpi}") for case in CASES for mpi in directives(case, "only") or MPIS],
)
def test_case(case, mpi, tmp_path):
    run_and_check(case, mpi, tmp_path)
