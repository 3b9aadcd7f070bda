"""Each finding on a real job that has its problem, and not on a twin that lacks it."""

import re
import sysconfig
from pathlib import Path

import ipm
import pytest
from mpi_jobs import compile_program, profile_job
from timed_jobs import holds

SOURCE = Path(__file__).parent / "programs" / "problems.c"
XDLU = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "", "scalapack/mpich-tests/xdlu")
LU_INPUT = "'LU'\n'MPI'\n'LU.out'\n6\n1\n600\n600\n1\n32\n1\n1\n1\n1\n1\n{rows}\n{columns}\n1.0\nF\n"
PLANTED_S = 0.2  # ten steps in which one of two ranks takes 40 ms longer
# The mark in the source of the line that each finding must name, and the rank to blame where only one is.
EXPECTED = {
    "late_rank": ("sum", 1),
    "serial_io": ("pwrite", 0),
    "moving_imbalance": ("sum", None),
    "tiny_messages": ("swap", None),
    "latency_bound_reductions": ("sum", None),
    "late_sender": ("recv", None),
    "bandwidth_bound": ("swap", None),
    "small_io": ("pwrite", None),
    "metadata": ("open", None),
    "polling": ("test", None),
    "setup_churn": ("dup", None),
    "distorted": ("size", None),
}


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    return compile_program(SOURCE, tmp_path_factory.mktemp("problems"))


def only(tables, kind):
    found = [finding for finding in tables.findings if finding["kind"] == kind]
    assert len(found) == 1, tables.findings
    return found[0]


@pytest.mark.parametrize("kind", EXPECTED)
def test_the_problem_is_found_with_its_line(problems, tmp_path, kind):
    def check(profile):
        tables = ipm.load(profile)
        finding, (mark, rank) = only(tables, kind), EXPECTED[kind]
        line = int(re.match(r"problems\.c:(\d+)", finding["site"])[1])
        assert f"at: {mark}" in SOURCE.read_text().split("\n")[line - 1]
        assert finding["site"] in finding["text"]
        assert finding["rank"] in ([0, 1] if rank is None else [rank])
        assert finding["region"] == ("ipm_main" if kind == "distorted" else "work")

    holds(check, [problems, kind, "sick"], tmp_path)


@pytest.mark.parametrize("kind", [*EXPECTED, "starved"])
def test_the_healthy_twin_gets_no_finding(problems, tmp_path, kind):
    def check(profile):
        tables = ipm.load(profile)
        assert tables.findings == []

    holds(check, [problems, kind, "healthy"], tmp_path)


def test_a_rank_that_lacks_its_cpu_is_found(problems, tmp_path):
    assert only(ipm.load(profile_job([problems, "starved", "sick"], tmp_path)), "starved")["seconds"] > 0.15


@pytest.mark.parametrize("problem", ["late_rank", "sleeping_late_rank", "hidden_late_rank"])
def test_the_late_rank_costs_what_was_planted(problems, tmp_path, problem):
    def check(profile):
        tables = ipm.load(profile)
        finding = only(tables, "late_rank")
        assert (finding["rank"], finding["seconds"]) == (1, pytest.approx(PLANTED_S, rel=0.1))
        waits = [row["wait_s"] for row in tables.breakdown if row["region"] == "work"]
        assert waits == pytest.approx([2 * PLANTED_S, 0], abs=0.2 * PLANTED_S)
        assert tables.findings[0]["kind"] in ("late_rank", "serial_io")
        if problem == "hidden_late_rank":
            assert tables.efficiency[0]["load_balance"] > 0.95
            assert only(tables, "serial_io")["rank"] == 0

    holds(check, [problems, problem, "sick"], tmp_path)


@pytest.mark.skipif(not XDLU.exists(), reason="ScaLAPACK's tests are not installed")
@pytest.mark.parametrize(("rows", "columns"), [(2, 1), (1, 2)])
def test_lu_is_blamed_for_pivoting_only_across_process_rows(tmp_path, rows, columns):
    def check(profile):
        tables = ipm.load(profile)
        texts = [finding["text"] for finding in tables.findings if finding["kind"] == "tiny_messages"]
        assert [bool(re.search(r"pivoting \(.*pdgetf2", text)) for text in texts] == [True] * (rows - 1)

    (tmp_path / "LU.dat").write_text(LU_INPUT.format(rows=rows, columns=columns))
    holds(check, XDLU, tmp_path)
