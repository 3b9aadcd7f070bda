"""Real deadlocks, explained by `ipm top` while they hang and by the report once they are killed."""

import os
import pty
import select
import subprocess
import time
from pathlib import Path

import ipm
import pytest
from job_facts import tasks
from mpi_jobs import HANG_S, IPM, job_command, kill_job, launcher, only_profile, run
from rough_jobs import await_deaths

SOURCE = Path(__file__).with_name("trouble.c").read_text().splitlines()
RECEIVE_LINE = next(number for number, line in enumerate(SOURCE, 1) if "RECEIVE" in line)
CYCLE = "Deadlock: rank 0 waits in {0} for rank 1; rank 1 waits in {0} for rank 0"


def flat(text):
    return " ".join(text.split())


def top_once_it_says(text, folder):
    """The job hangs for good, and `ipm top` calls it hung once its calls have lasted long enough."""
    deadline = time.monotonic() + HANG_S
    while True:
        top = run([IPM, "top", "spool", "--once"], folder)
        assert top.returncode == 0, top.stderr
        if text in flat(top.stdout):
            return top.stdout
        assert time.monotonic() < deadline, top.stdout


@pytest.mark.parametrize(
    ("mpi", "how", "verdict"),
    [
        ("openmpi", "recv_cycle", CYCLE.format("MPI_Recv")),
        ("mpich", "ssend_cycle", CYCLE.format("MPI_Ssend")),
        ("mpich", "wait_cycle", CYCLE.format("MPI_Wait")),
        ("mpich", "recv_in_barrier", "rank 0 waits in MPI_Barrier for rank 1, which never reached it"),
        ("mpich", "sleeper", "reached MPI_Barrier, holding up rank 0"),
        ("openmpi", "early_finalize", "Rank 1 has gone on to MPI_Finalize"),
    ],
)
def test_top_then_recover(mpi, how, verdict, trouble, started, tmp_path):
    job = started(job_command([trouble(mpi), how], mpi=mpi, env={"IPM_SPOOL": "spool"}))
    assert "2 ranks" in top_once_it_says(verdict, tmp_path)
    kill_job(job)
    job.communicate()
    await_deaths(tmp_path / "spool")
    recovered = run([IPM, "recover", "spool", "-o", "new/dead.ipm.xml"], tmp_path)
    assert recovered.returncode == 0
    assert verdict in recovered.stderr
    assert len(tasks(tmp_path / "new/dead.ipm.xml")) == 2


def test_ipm_run_explains_the_deadlock_that_it_was_killed_in(trouble, started, tmp_path):
    verdict, line = CYCLE.format("MPI_Recv"), f"trouble.c:{RECEIVE_LINE}"
    job = started([IPM, "run", *launcher(2), trouble(), "recv_cycle"], {**os.environ, "IPM_SPOOL": "spool"})
    assert line in top_once_it_says(verdict, tmp_path)
    job.terminate()
    said = job.communicate(timeout=HANG_S)[1]
    profile = only_profile(tmp_path)
    told = f"Rank 0 waits in MPI_Recv at {line} (receive) for rank 1; rank 1 waits in MPI_Recv at {line} (receive)"
    overview = profile.with_suffix(".html").read_text().partition('id="view-overview"')[2]
    for text in (said, run([IPM, "report", profile], tmp_path).stdout, overview):
        assert told in flat(text) and flat(text).count("for rank 1") == 1
    tables = ipm.load(profile)
    assert [tables.findings[0][name] for name in ("kind", "rank", "site")] == ["deadlock", 0, f"{line} (receive)"]
    assert [row["count"] for row in tables.sites if row["call"] == "MPI_Recv"] == [2]


def test_live_view_ends_with_the_job(trouble, started, tmp_path):
    job = started(job_command([trouble(), "sleeper"], env={"IPM_SPOOL": "spool"}))
    terminal, side = pty.openpty()
    top = subprocess.Popen([IPM, "top", "spool"], cwd=tmp_path, stdout=side, env={**os.environ, "TERM": "xterm"})
    try:
        screen = b""
        for awaited in (b"2 running", b"2 dead"):
            while awaited not in screen:
                assert select.select([terminal], [], [], HANG_S)[0], screen
                screen += os.read(terminal, 65536)
            if job.poll() is None:
                kill_job(job)
        assert top.wait(HANG_S) == 0
    finally:
        top.kill()
        os.close(terminal)
        os.close(side)


def test_gather_then_recover_names_an_absent_rank(trouble, tmp_path):
    run(job_command([trouble(), "abort"], env={"IPM_SPOOL": "local"}), tmp_path)
    await_deaths(tmp_path / "local")
    next((tmp_path / "local").glob("*.1.spool")).unlink()
    assert run([IPM, "gather", "local", "shared"], tmp_path).returncode == 0
    assert not list((tmp_path / "local").iterdir())
    assert "Recovered 1 of 2 ranks of trouble" in run([IPM, "recover", "shared"], tmp_path).stderr
    assert list(tasks(only_profile(tmp_path))) == [0]


@pytest.mark.parametrize("words", [["top", "."], ["top", "missing"], ["recover", ".", "-o", "kept.ipm.xml"]])
def test_nothing_to_read(words, tmp_path):
    (tmp_path / "kept.ipm.xml").write_text("older")
    job = run([IPM, *words], tmp_path)
    assert (job.returncode, job.stdout, len(job.stderr.splitlines())) == (2, "", 1)
    assert (tmp_path / "kept.ipm.xml").read_text() == "older"
