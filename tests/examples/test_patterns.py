"""For each communication pattern, what its report must make plain."""

import json
import re

import ipm
import pytest
from browser import visit
from ipm.analyses.message_sizes import transfer_times
from ipm.analyses.traffic import traffic_pattern
from ipm.readers import read_profile
from mpi_jobs import BUILD, IPM, ROOT, compile_program, only_profile, run, run_job
from pytest import approx
from recordings.jobs import recording
from two_hosts import run_on_two_hosts


@pytest.fixture(scope="module")
def for_openmpi(tmp_path_factory):
    """Jobs of more ranks than cores use Open MPI, whose waiting ranks give way."""
    folder = tmp_path_factory.mktemp("openmpi")
    return lambda name: compile_program(ROOT / "examples" / f"{name}.c", folder, "openmpi", ["-lm"])


def profiled(folder, program, *words, ranks=2, mpi="mpich"):
    """The job's output and its profile."""
    folder.mkdir(parents=True, exist_ok=True)
    job = run_job([BUILD / "bin" / program, *words], folder, ranks, mpi, env={"IPM_REPORT": "none"})
    assert job.returncode == 0, job.stderr
    return job.stdout, only_profile(folder)


def report(profile):
    return " ".join(run([IPM, "report", profile], profile.parent).stdout.split())


def page_text(profile, view, open_page, folder):
    """What one view of the profile's page says."""
    path = folder / "page.html"
    assert run([IPM, "report", profile, "-o", path], folder).returncode == 0
    page = open_page(path)
    visit(page, view)
    page.locator(f"#view-{view} .tiles").first.wait_for()
    return " ".join(page.inner_text(f"#view-{view}").split())


def calls(profile, region, column):
    """Rank 0's, by call."""
    return {row["call"]: row[column] for row in ipm.load(profile).calls if (row["rank"], row["region"]) == (0, region)}


def links(profile):
    return {(row["source"], row["dest"]): (row["count"], row["bytes"]) for row in ipm.load(profile).traffic}


def test_commtest_shows_latency_and_bandwidth(tmp_path, open_page):
    profile = recording("applications/commtest")
    times = transfer_times(read_profile(profile))
    assert times.size.tolist() == [2**power for power in range(3, 23)]
    assert times.fit.latency_s == approx(times.least_s[0], rel=2)
    assert 0.2 < times.fit.bandwidth_mb_per_s / (times.size[-1] / times.least_s[-1] / 1e6) < 5
    assert times.least_s[-1] > 20 * times.least_s[0]
    shown = page_text(profile, "messages", open_page, tmp_path)
    assert re.search(r"Within nodes Ping-pong latency [\d.]+ [nµm]s Fitted bandwidth [\d.]+ [MG]B/s", shown)


@pytest.mark.parametrize("protocol", ["blocking", "synchronous", "nonblocking", "sendrecv"])
@pytest.mark.parametrize("direction", ["one-way", "both-ways"])
def test_commtest_moves_the_same_bytes_by_every_protocol(tmp_path, protocol, direction):
    _, profile = profiled(tmp_path, "commtest", protocol, direction, 1, 1, 1)
    assert links(profile) == dict.fromkeys([(0, 1), (1, 0)], (20, 2**23 - 8))


@pytest.mark.parametrize(("distance", "pairs"), [(1, {(0, 1), (2, 3)}), (2, {(0, 2), (1, 3)})])
def test_commtest_tells_within_nodes_from_between(tmp_path, for_openmpi, distance, pairs):
    words = [for_openmpi("commtest"), "blocking", "one-way", distance, 2, 2]
    job = run_on_two_hosts(words, tmp_path, "openmpi")
    assert job.returncode == 0, job.stderr
    assert {tuple(sorted(link)) for link in links(only_profile(tmp_path))} == pairs
    profile = read_profile(only_profile(tmp_path))
    sizes_timed = [len(transfer_times(profile, between_nodes=between)) for between in (False, True)]
    assert sizes_timed == ([20, 0] if distance == 1 else [0, 20])


def test_halo_shows_one_grid_by_every_protocol_and_what_placement_saves(tmp_path, for_openmpi, open_page):
    halo, steps, edge_bytes = for_openmpi("halo"), 3, 10 * 8
    neighbours = [(a, b) for a in range(16) for b in range(16) if abs(a // 4 - b // 4) + abs(a % 4 - b % 4) == 1]
    outputs = set()
    for protocol, call in {
        "sendrecv": "MPI_Sendrecv",
        "nonblocking": "MPI_Isend",
        "persistent": "MPI_Startall",
    }.items():
        output, profile = profiled(tmp_path / protocol, halo, protocol, 10, steps, ranks=16, mpi="openmpi")
        outputs.add(output)
        assert call in calls(profile, "exchange", "count")
        assert links(profile) == dict.fromkeys(neighbours, (steps, steps * edge_bytes))
        assert str(traffic_pattern(read_profile(profile))) == "2-D grid, 4 x 4"
    assert len(outputs) == 1
    assert "Pattern 2-D grid, 4 \N{MULTIPLICATION SIGN} 4" in page_text(profile, "traffic", open_page, tmp_path)

    # Rows of four ranks cut 12 edges of the grid, and squares cut 8.
    placed = json.loads(run([IPM, "place", profile, "--ranks-per-node", 4, "--format", "json"], tmp_path).stdout)
    off_node = [placed["off_node_bytes_before"], placed["off_node_bytes_after"]]
    assert off_node == [2 * edges * steps * edge_bytes for edges in (12, 8)]


def test_chronopoulos_gear_halves_the_oceans_reductions(tmp_path):
    steps, heights = 2, []
    for solver, reductions, size in (("classic", 2, 8), ("chronopoulos-gear", 1, 16)):
        output, profile = profiled(tmp_path / solver, "ocean", solver, 8, steps)
        iterations, height = re.match(r"(\d+) iterations .* height (\S+)", output).groups()
        count = reductions * int(iterations) + steps  # each solve ends with one that finds it converged
        assert calls(profile, "barotropic", "count")["MPI_Allreduce"] == count
        assert calls(profile, "barotropic", "bytes")["MPI_Allreduce"] == count * size
        heights.append(float(height))
    alone, _ = profiled(tmp_path / "alone", "ocean", "classic", 8, steps, ranks=1)
    assert heights == approx([float(alone.split()[-1])] * 2, rel=1e-8)


def test_the_oceans_solve_is_latency_bound_and_overtakes_the_other_phase(tmp_path):
    one, two = recording("applications/ocean-1"), recording("applications/ocean-2")
    kinds = {finding["kind"] for finding in ipm.load(two).findings if finding["region"] == "barotropic"}
    assert "latency_bound_reductions" in kinds
    assert "Latency-bound reductions" in report(two)

    compared = json.loads(run([IPM, "compare", one, two, "--format", "json"], tmp_path).stdout)
    rows = {(row["ranks"], row["region"]): row for row in compared}
    assert rows[2, "ipm_main"]["limiting_region"] == "barotropic"
    assert rows[2, "barotropic"]["wall_s"] > rows[2, "baroclinic"]["wall_s"]


def test_transposes_use_rows_and_columns(tmp_path, for_openmpi):
    side, steps = 12, 2
    output, profile = profiled(tmp_path, for_openmpi("transpose"), side, steps, ranks=6, mpi="openmpi")
    assert output == f"sum on 2 x 3 ranks: {(side * (side + 1) // 2) ** 3}\n"
    for region, ranks in {"rows": 3, "columns": 2}.items():
        assert calls(profile, region, "bytes")["MPI_Alltoall"] == 2 * steps * side**3 * 16 * 8 // 6 // ranks
    assert str(traffic_pattern(read_profile(profile))) == "all-to-all"


def test_the_transpose_is_bandwidth_bound_and_its_share_is_given():
    profile = recording("applications/transpose")
    found = [row for row in ipm.load(profile).findings if row["kind"] == "bandwidth_bound"]
    assert found
    assert f"MPI_Alltoall at {found[0]['site']}" in found[0]["text"]
    assert found[0]["site"].startswith("transpose+")
    assert f"{found[0]['seconds'] / read_profile(profile).job.wall_s:.1%}" in report(profile)


def test_uneven_physics_shows_as_lbst_and_names_the_late_rank():
    tables = ipm.load(recording("applications/physics-blocks"))
    assert ("late_rank", "physics", 1) in [(row["kind"], row["region"], row["rank"]) for row in tables.findings]
    share = {(row["rank"], row["region"]): row["lbst_s"] / row["wall_s"] for row in tables.breakdown}
    assert share[0, "physics"] > 0.7
    assert share[0, "physics"] - share[1, "physics"] > 0.3


def test_dealing_the_columns_in_turn_gives_the_same_answer_with_even_work(tmp_path):
    answers = [float(profiled(tmp_path / name, "physics", name, 2)[0].split()[-1]) for name in ("blocks", "cyclic")]
    assert answers[0] == approx(answers[1], rel=1e-8)

    def load_balance(layout):
        efficiency = ipm.load(recording(f"applications/physics-{layout}")).efficiency
        return next(row["load_balance"] for row in efficiency if row["region"] == "physics")

    assert load_balance("blocks") <= 0.65 < load_balance("cyclic")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["halo", "eager"], "'eager' is not a protocol"),
        (["commtest", "Blocking", "one-way", 2], "need 3 ranks"),
        (["ocean", "classic", 1], "no row"),
        (["transpose", 7], "does not divide"),
        (["physics", "blocks", 0], "STEPS must be"),
    ],
)
def test_bad_arguments_get_one_message(tmp_path, command, cause):
    job = run_job([BUILD / "bin" / command[0], *command[1:]], tmp_path, preload=None)
    assert (job.returncode, job.stderr.count(cause)) == (2, 1)
