"""Counting hosts, in rounds of two so that a few ranks need several."""

import pytest
from mpi_jobs import BUILD, ROOT, compile_program, run_job


@pytest.fixture(scope="module")
def census(tmp_path_factory):
    sources = [ROOT / "libipm/modules/mpi/backend/census.c", ROOT / "libipm/modules/mpi/backend/tree.c"]
    flags = ["-D_GNU_SOURCE", "-DHOSTS_A_ROUND=2", f"-I{ROOT / 'libipm'}", f"-I{BUILD / 'generated'}", *sources]
    return compile_program(ROOT / "tests/library/programs/census.c", tmp_path_factory.mktemp("census"), flags=flags)


@pytest.mark.parametrize(
    ("hosts", "expected"),
    [("a a a", "1 hosts, 0 failures"), ("a b !a b", "2 hosts, 1 failures"), ("a !b c a !d e", "5 hosts, 2 failures")],
)
def test_every_rank_learns_the_count(census, tmp_path, hosts, expected):
    ranks = len(hosts.split())
    job = run_job([census, *hosts.split()], tmp_path, ranks=ranks, preload=None)
    assert job.stdout.count(expected) == ranks, job.stdout + job.stderr
