"""What a dead job's spool gives back."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from mpi_jobs import HANG_S, MPIS, job_command, kill_job, only_profile, run, run_job, start
from rough_jobs import RECOVER, await_deaths, counts, ranks_in, read_profile, recover, sent_to_self, totals, warnings
from two_hosts import run_on_two_hosts, two_host_launcher

SOURCE = Path(__file__).with_name("programs") / "dying.c"
SPOOL = {"IPM_SPOOL": "spool"}


def source_line(task, site):
    binary, offset = task.find(f"sites/site[@id='{site}']").get("frames").split()[0].split("+")
    path = task.find(f"binaries/binary[@id='{binary}']").get("path")
    place = subprocess.check_output(["addr2line", "-e", path, f"{int(offset, 16) - 1:x}"], text=True)
    return SOURCE.read_text().splitlines()[int(place.split()[0].rpartition(":")[2]) - 1]


def assert_all_is_there(profile, ranks, state="dead"):
    assert profile.get("partial") == "1" and ranks_in(profile) == list(range(ranks))
    *waiting, last = tasks = profile.findall("task")
    for task in tasks:
        assert task.get("state") == state
        assert totals(task, "setup", "MPI_Sendrecv") == sent_to_self(10)
        assert totals(task, "solve", "MPI_Allreduce") == (7, 7 * 24)
        assert [region.get("label") for region in task.iter("region") if region.get("open")] == ["solve", "halo"]
    for task in waiting:
        (call,) = task.findall("calling")
        assert (call.get("call"), int(call.get("orank"))) == ("MPI_Ssend", ranks - 1)
        assert call.get("region") == task.find(".//region[@label='halo']").get("id")
        assert "STUCK" in source_line(task, call.get("callsite"))
        assert "MPI_Ssend" not in counts(task)
    assert counts(last)["MPI_Probe"] == ranks - 1


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("how", ["by_abort", "by_exit", "by_segfault", "by_sigterm", "by_sigkill"])
def test_each_death_leaves_every_call(how, mpi, program, tmp_path):
    job = run_job([program("dying", mpi), how], tmp_path, mpi=mpi, env=SPOOL)
    assert job.returncode != 0 and not list(tmp_path.glob("*.xml"))
    await_deaths(tmp_path / "spool")
    profile, _ = recover(tmp_path / "spool")
    assert_all_is_there(profile, 2)
    in_calls = [call.get("call") for call in profile.findall("task")[1].iter("calling")]
    assert in_calls == (["MPI_Abort"] if how == "by_abort" else [])


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("how", ["by_abort", "by_exit", "by_segfault"])
def test_the_exit_status_is_the_programs(how, mpi, program, tmp_path):
    command = [program("dying", mpi), how]
    bare = run_job(command, tmp_path, ranks=1, mpi=mpi, preload=None)
    assert run_job(command, tmp_path, ranks=1, mpi=mpi, env=SPOOL).returncode == bare.returncode != 0


@pytest.mark.parametrize("mpi", MPIS)
def test_a_hung_job_is_read_alive_and_then_after_its_time_limit(mpi, program, tmp_path):
    spool = tmp_path / "spool"
    with start(job_command([program("dying", mpi), "never"], mpi=mpi, env=SPOOL), tmp_path) as job:
        try:
            while not (tmp_path / "hanging.1").exists():
                assert job.poll() is None
                time.sleep(0.02)
            assert_all_is_there(recover(spool)[0], 2, "running")
            subprocess.run([RECOVER, "--gather", spool, tmp_path / "gathered"], check=True)
            assert len(list(spool.iterdir())) == 2, "a living rank's file stays"
            os.kill(job.pid, signal.SIGTERM)
            job.communicate(timeout=HANG_S)
        finally:
            kill_job(job)
    await_deaths(spool)
    assert_all_is_there(recover(spool)[0], 2)


@pytest.mark.parametrize("mpi", MPIS)
def test_a_clean_end_removes_its_own_spool_and_no_other(mpi, program, tmp_path):
    run_job([program("dying", mpi), "by_sigkill"], tmp_path, mpi=mpi, env=SPOOL)
    left = set((tmp_path / "spool").iterdir())
    job = run_job([program("limits", mpi), "plain"], tmp_path, mpi=mpi, env=SPOOL)
    assert job.returncode == 0 and not warnings(job)
    assert len(left) == 2 and set((tmp_path / "spool").iterdir()) == left
    assert read_profile(only_profile(tmp_path)).get("partial") is None


def test_the_newest_job_is_recovered_unless_another_is_named(program, tmp_path):
    for ranks in (1, 2, 1, 2):
        run_job([program("dying"), "by_sigkill"], tmp_path, ranks=ranks, env=SPOOL)
    cookies = subprocess.check_output([RECOVER, "--list", tmp_path / "spool"], text=True).split()
    assert [len(ranks_in(recover("--job", cookie, tmp_path / "spool")[0])) for cookie in cookies] == [1, 2, 1, 2]
    newest, message = recover(tmp_path / "spool")
    assert newest.find("task").get("cookie") == cookies[-1] and "4 jobs" in message


@pytest.mark.parametrize("mpi", MPIS)
def test_two_hosts_with_spools_of_their_own_are_gathered(mpi, program, tmp_path):
    hosts = {"node-a": 2, "node-b": 1}
    (tmp_path / "rank").write_text('IPM_SPOOL=local/$(hostname) exec "$@"')
    (tmp_path / "gather").write_text(f"exec {RECOVER} --gather local/$(hostname) all")
    run_on_two_hosts(["sh", "rank", program("dying", mpi), "by_sigkill"], tmp_path, mpi, hosts)
    await_deaths(*(tmp_path / "local").iterdir())

    one_host, message = recover(tmp_path / "local" / "node-b")
    assert ranks_in(one_host) == [2] and "missing ranks: 0-1" in message
    assert_all_is_there(recover(tmp_path / "local" / "node-b", tmp_path / "local" / "node-a")[0], 3)

    gathered = run([*two_host_launcher(tmp_path, mpi, hosts), "sh", "gather"], tmp_path)
    assert gathered.returncode == 0, gathered.stderr
    assert not list((tmp_path / "local").glob("*/*"))
    shutil.rmtree(tmp_path / "local")
    profile, _ = recover(tmp_path / "all")
    assert_all_is_there(profile, 3)
    assert [host.text for host in profile.iter("host")] == ["node-a", "node-a", "node-b"]
    assert {job.get("nhosts") for job in profile.iter("job")} == {"2"}
