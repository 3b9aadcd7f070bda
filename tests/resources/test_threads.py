"""Threads of real jobs, whose work is a known amount of CPU time."""

import json
import os
import sys
from pathlib import Path

import ipm
import pytest
from mpi_jobs import IPM, profile_job, run
from pytest import approx

SAMPLED = {"IPM_SAMPLE_HZ": "250"}
CPUS = sorted(os.sched_getaffinity(0))


def job_of(words, folder, env=SAMPLED, **options):
    return ipm.load(profile_job(words, folder, **{"ranks": 1} | options, env=env))


def computing(job):
    return [row for row in job.threads if row["role"] == "compute"]


def efficiencies(job):
    return {row["region"]: row["threads"] for row in job.efficiency}


@pytest.mark.parametrize("spins", [False, True])
@pytest.mark.parametrize("runtime", ["libgomp", "libomp", "pthreads"])
def test_two_threads_that_are_serial_for_half_of_the_time_are_75_percent_efficient(usage, tmp_path, runtime, spins):
    words = [usage(), "pthreads", int(spins)] if runtime == "pthreads" else [usage(runtime=runtime), "openmp", 1]
    # A thread that yields as it spins is seldom on a busy CPU when a sample is due.
    policy = {"OMP_WAIT_POLICY": "active" if spins else "passive", "KMP_USE_YIELD": "0"}
    job = job_of(words, tmp_path, SAMPLED | policy)
    assert efficiencies(job)["ipm_main"] == approx(0.75, abs=0.05)
    main, other = computing(job)
    assert (main["working_s"], other["working_s"]) == approx((0.8, 0.4), abs=0.08)
    assert other["runtime"].startswith(runtime) if runtime != "pthreads" else other["starts"] == 1
    if not spins:
        assert other["spinning_s"] < 0.05 and other["asleep_s"] > 0.3
    elif runtime == "pthreads":
        assert other["spinning_s"] > 0.05
    if len(CPUS) > 1:
        finding = next(row for row in job.findings if row["kind"] == "idle_threads")
        assert "Share the work of alone among" in finding["text"]
        assert finding["seconds"] == approx(0.2, abs=0.08)


def test_time_in_the_queue_is_not_idle_time(usage, tmp_path):
    job = job_of(["taskset", "-c", CPUS[0], usage(), "pthreads", 1], tmp_path)
    assert efficiencies(job)["ipm_main"] == approx(0.75, abs=0.05)
    assert all(row["cpus"] == str(CPUS[0]) and row["queued_s"] > 0.5 for row in computing(job))
    kinds = [row["kind"] for row in job.findings]
    assert "shared_cores" in kinds and not {"starved", "idle_threads", "idle_cores"} & set(kinds)


def test_threads_that_come_and_go_count_as_many_as_run_at_once(usage, tmp_path):
    job = job_of([usage(), "fresh"], tmp_path)
    assert [row["starts"] for row in computing(job)] == [1, 2, 2]
    assert [row["cpu_s"] for row in computing(job)] == approx([0.8, 0.2, 0.2], abs=0.05)
    assert job.cores[0]["threads"] == 2
    assert efficiencies(job)["ipm_main"] == approx(0.75, abs=0.05)


@pytest.mark.parametrize(("mpi", "hertz"), [("mpich", "0"), ("openmpi", "250")])
def test_threads_that_only_wait_are_no_compute_threads(usage, tmp_path, mpi, hertz):
    job = job_of([usage(mpi), "bystanders"], tmp_path, {"IPM_SAMPLE_HZ": hertz}, mpi=mpi)
    roles = [row["role"] for row in job.threads]
    assert (roles[0], roles.count("other"), roles.count("compute")) == ("other", 2, 2)
    assert "mpi" in roles or mpi == "mpich"
    assert efficiencies(job)["ipm_main"] == (None if hertz == "0" else approx(1, abs=0.1))
    assert "idle_threads" not in [row["kind"] for row in job.findings]


@pytest.mark.parametrize("hertz", ["0", "250"])
def test_an_idle_blas_pool_is_no_compute_thread(tmp_path, hertz):
    script = "from mpi4py import MPI\nimport numpy, time\nwhile time.thread_time() < 1: sum(range(10000))"
    job = job_of([sys.executable, "-c", script], tmp_path, {"IPM_SAMPLE_HZ": hertz, "OPENBLAS_NUM_THREADS": "2"})
    assert sum("openblas" in (row["runtime"] or "") for row in job.threads) == min(len(CPUS), 2) - 1
    assert [row["thread"] for row in computing(job)] == [0]


def test_compare_and_the_store_count_cores_and_not_omp_num_threads(usage, tmp_path):
    shapes = {"threads": (1, 2, "1"), "ranks": (2, 1, "8")}
    for name, (ranks, threads, claimed) in shapes.items():
        (tmp_path / name).mkdir()
        profile_job([usage(), "steps", threads], tmp_path / name, ranks=ranks, env={"OMP_NUM_THREADS": claimed})
    profiles = [next((tmp_path / name).glob("*.ipm.xml")) for name in shapes]
    rows = json.loads(run([IPM, "compare", *profiles, "--format", "json"], tmp_path).stdout)
    first, second = (row for row in rows if row["region"] == "ipm_main")
    cores = min(int(ipm.load(profiles[0]).cores[0]["cpu_quota"] or 2), len(CPUS), 2)
    assert (first["cores"], second["cores"]) == (cores, 2)
    assert second["relative_efficiency"] == approx(cores / 2 * first["wall_s"] / second["wall_s"])
    assert run([IPM, "workload", "add", "store", *profiles], tmp_path).returncode == 0
    query = "SELECT cores FROM jobs ORDER BY ranks"
    stored = json.loads(run([IPM, "workload", "sql", "store", query, "--format", "json"], tmp_path).stdout)
    assert [row["cores"] for row in stored] == [cores, 2]


def test_a_sampled_rank_that_slept_until_it_was_killed_did_no_work():
    """Rank 1 sleeps for the whole minute, and rank 0 waits for it."""
    job = ipm.load(Path(__file__).with_name("slept-until-killed.ipm.xml.gz"))
    assert {row["cause"]: row["share"] for row in job.account}["sleep"] == approx(0.508, abs=0.002)
