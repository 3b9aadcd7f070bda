"""`ipm calibrate`, and the file that it writes."""

import os
import subprocess
from pathlib import Path

import pytest
from ipm.base.errors import InputError
from ipm.model.machine import Machine, load_machine
from mpi_jobs import IPM, launcher, run
from two_hosts import two_host_launcher

SAMPLE = (Path(__file__).parent / "machine-1.json").read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_is_read_however_an_editor_saved_it(tmp_path, encoding):
    (tmp_path / "m.json").write_text(SAMPLE, encoding=encoding, newline="\r\n")
    assert load_machine(tmp_path / "m.json") == Machine("node00", 4e-7, 9000, 5000, 40, 1.5e-6, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ("[1]", "has no ipm_machine_format"),
        (" " * 100_000, "larger than"),
        (SAMPLE.replace(": 1,", ": 2,"), "machine format 2"),
        (SAMPLE.replace("dgemm_gflops", "other"), "dgemm_gflops must be a positive number"),
        *((SAMPLE.replace("40.0", bad), "dgemm_gflops must be") for bad in ("0", "NaN", '"40"', "true", "9" * 400)),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "m.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_machine(tmp_path / "m.json")


def test_one_node_is_measured_in_the_right_units(tmp_path, tmp_path_factory):
    clock = tmp_path_factory.mktemp("clock") / "clock.so"
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).with_name("steady_clock.c"), "-o", clock], check=True)
    job = run([IPM, "calibrate"], tmp_path, os.environ | {"LD_PRELOAD": str(clock)})
    assert job.returncode == 0, job.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["machine.json"]
    machine = load_machine(tmp_path / "machine.json")
    # Each trial lasts 1 ms by that clock: 50 round trips, 4 round trips of 4 MiB, or a pass over 384 MB per rank.
    assert machine.latency_s == pytest.approx(1e-5)
    assert machine.bandwidth_mb_per_s == pytest.approx(8 * 2**22 / 1e3, rel=1e-3)
    assert machine.triad_mb_per_s == pytest.approx(384e3)
    # DGEMM has the real clock. At a lower rate than this, its three products would outlast the limit on hangs.
    assert 0.009 < machine.dgemm_gflops < 1e3
    assert machine.off_node_latency_s is None


def test_ranks_that_share_a_core_get_a_warning(tmp_path):
    core = min(os.sched_getaffinity(0))
    job = run([IPM, "calibrate", "--", *launcher(2), "taskset", "-c", core], tmp_path)
    assert job.returncode == 0
    assert "understate the machine" in job.stderr


def test_two_nodes_add_the_network(tmp_path):
    job = run([IPM, "calibrate", "--", *two_host_launcher(tmp_path, "openmpi", {"node-a": 2, "node-b": 1})], tmp_path)
    assert job.returncode == 0, job.stderr
    machine = load_machine(tmp_path / "machine.json")
    assert machine.host == "node-a"
    assert machine.off_node_latency_s > 0
    assert "Bandwidth between nodes" in job.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--", *launcher(1)], "at least two ranks"),
        (["--mpicc", "mpicc.openmpi"], "belong to different MPIs"),
        (["--mpicc", "no-such-compiler"], "cannot find no-such-compiler"),
        (["--", *launcher(2), "true"], "did not run the probe"),
    ],
)
def test_a_launch_that_cannot_measure_says_why_and_keeps_the_old_file(tmp_path, words, cause):
    (tmp_path / "machine.json").write_text(SAMPLE)
    job = run([IPM, "calibrate", *words], tmp_path)
    assert job.returncode == 2
    assert cause in job.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [SAMPLE]
