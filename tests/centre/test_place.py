import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from centre_samples import crossings, halo, write_traffic
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.cli import main
from ipm.placement.graph import Graph
from ipm.placement.partition import partition
from mpi_jobs import LIBRARY, MPIS, compile_program, only_profile, run
from platforms.test_other_mpis import environment_of, installed_mpi
from profile_xml import Task, write_profile
from two_hosts import remote_launcher, run_on_two_hosts

ACROSS = [(0, 2), (2, 0), (1, 3), (3, 1)]


def place(profile, per_node, *options):
    return CliRunner().invoke(main, ["place", str(profile), "--ranks-per-node", str(per_node), *map(str, options)])


def advised_options(result):
    return re.search(r"Launch with: mpiexec (.*) \./app", result.stderr)[1].split()


def placed(profile, per_node):
    result = place(profile, per_node, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("seed", [None, 1, 2, 3])
def test_halo_comes_within_15_percent_of_tiles(periodic, seed):
    pairs, tiles = halo(32, periodic, seed)
    source, dest = np.array(pairs).T
    node = partition(Graph.of_traffic(1024, source, dest, np.full(len(pairs), 800)), 16, np.arange(1024) // 16)
    assert crossings(pairs, tiles) == (1024 if periodic else 896)
    assert crossings(pairs, node) <= 1.15 * crossings(pairs, tiles)
    assert np.bincount(node).tolist() == [16] * 64


def test_bytes_stay_exact_beyond_64_bits(tmp_path):
    pairs, tiles = halo(8, seed=1)
    size = 10**18 + 1
    found = placed(write_traffic(tmp_path / "a.xml", 64, pairs, size), 16)
    assert found["off_node_bytes_before"] == size * crossings(pairs, np.arange(64) // 16)
    assert found["off_node_bytes_after"] == size * crossings(pairs, found["node_of_rank"])
    assert found["off_node_bytes_after"] == size * crossings(pairs, tiles)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(data=st.data(), ranks=st.integers(1, 30), per_node=st.integers(1, 12))
def test_any_traffic_gets_full_nodes_and_no_more_bytes(tmp_path_factory, data, ranks, per_node):
    rank = st.integers(0, ranks - 1)
    pairs = data.draw(st.lists(st.tuples(rank, rank), max_size=80))
    found = placed(write_traffic(tmp_path_factory.mktemp("any") / "a.xml", ranks, pairs, 1), per_node)
    blocks = [rank // per_node for rank in range(ranks)]
    assert sorted(Counter(found["node_of_rank"]).values()) == sorted(Counter(blocks).values())
    assert crossings(pairs, found["node_of_rank"]) == found["off_node_bytes_after"]
    assert found["off_node_bytes_after"] <= found["off_node_bytes_before"] == crossings(pairs, blocks)


def test_the_remainder_gets_a_node_of_its_own(tmp_path):
    cliques = [(a, b) for a in range(8) for b in range(8) if a % 3 == b % 3]
    found = placed(write_traffic(tmp_path / "a.xml", 8, cliques), 3)
    assert (found["node_of_rank"], found["off_node_bytes_after"]) == ([0, 1, 2, 0, 1, 2, 0, 1], 0)


def test_the_present_placement_is_the_one_that_ran(tmp_path):
    profile = write_traffic(tmp_path / "a.xml", 4, [*ACROSS, (0, 1)], hosts="abab")
    found = placed(profile, 2)
    assert found["node_of_rank"] == [0, 1, 0, 1]
    assert found["off_node_bytes_before"] == found["off_node_bytes_after"] == 1000
    assert "keep the present" in place(profile, 2).stdout


def test_summary_and_launcher_files(tmp_path):
    profile = write_traffic(tmp_path / "a.xml", 4, ACROSS, hosts="aabb")
    assert "keeps 4.00 kB off the network" in place(profile, 2).stdout
    assert place(profile, 2, "--format", "hydra").stdout == "a\nb\na\nb\n"
    assert place(profile, 2, "--format", "Slurm", "--hosts", "x, y\nz").stdout == "x\ny\nx\ny\n"
    rank_file = place(profile, 2, "--format", "openmpi").stdout
    assert rank_file == "rank 0=a slot=0\nrank 1=b slot=0\nrank 2=a slot=1\nrank 3=b slot=1\n"


def test_threaded_ranks_get_a_core_a_thread(tmp_path):
    profile = write_profile(tmp_path / "a.xml", [Task(wall=1.0, perf={"omp_num_threads": 4})] * 2)
    assert place(profile, 2, "--format", "openmpi").stdout == "rank 0=node00 slot=0-3\nrank 1=node00 slot=4-7\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "needs 2 hosts and the profile names 1"), (["--hosts", "n[1-2],m"], "is no host name")],
)
def test_unusable_hosts_are_refused(tmp_path, options, message):
    result = place(write_traffic(tmp_path / "a.xml", 4, ACROSS), 2, "--format", "hydra", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("mpi", MPIS)
def test_a_written_placement_launches_and_keeps_its_promise(tmp_path, mpi):
    program = compile_program(Path(__file__).with_name("across.c"), tmp_path, mpi)
    job = run_on_two_hosts(program, tmp_path, mpi, env={"IPM_LOGDIR": tmp_path / "before"})
    assert job.returncode == 0, job.stderr
    before = only_profile(tmp_path / "before")
    promised = placed(before, 2)
    assert (promised["off_node_bytes_before"], promised["off_node_bytes_after"]) == (4 * 8000, 4 * 8)

    placing = place(before, 2, "--format", {"mpich": "hydra"}.get(mpi, mpi), "-o", tmp_path / "placement")
    ranks = ["env", f"LD_PRELOAD={LIBRARY}", f"IPM_LOGDIR={tmp_path / 'after'}", program]
    job = run([*remote_launcher(tmp_path, mpi), *advised_options(placing), *ranks], tmp_path)
    assert job.returncode == 0, job.stderr
    assert all(f"rank {rank} on node-{host}" in job.stdout for rank, host in enumerate("abab"))
    assert placed(only_profile(tmp_path / "after"), 2)["off_node_bytes_before"] == promised["off_node_bytes_after"]


@pytest.mark.parametrize(
    ("library", "options"),
    [("Open MPI v4.1.4", "--rankfile FILE"), ("Open MPI v5.0.11", "--hostfile FILE --map-by rankfile:file=FILE")],
)
def test_the_advice_suits_the_version_of_open_mpi(tmp_path, library, options):
    profile = write_profile(tmp_path / "a.xml", [Task(extra=f"<mpi_library>{library}</mpi_library>")])
    assert advised_options(place(profile, 1, "--format", "openmpi")) == [*options.split(), "-n", "1"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mpich5", "impi"])
def test_newer_hydras_follow_the_advice(tmp_path, name):
    prefix, profile = installed_mpi(name), write_traffic(tmp_path / "a.xml", 4, ACROSS, hosts="aabb")
    options = advised_options(place(profile, 2, "--format", "hydra", "-o", tmp_path / "hosts"))
    launcher = [prefix / "bin/mpiexec", *remote_launcher(tmp_path)[1:]]
    job = run([*launcher, *options, "sh", "-c", "echo $PMI_RANK$(hostname)"], tmp_path, environment_of(prefix))
    assert sorted(job.stdout.split()) == ["0a", "1b", "2a", "3b"]
