"""`ipm run` as its users meet it."""

import os
import pty
import re
import shlex
import signal
import subprocess
import sys

import pytest
from ipm.launch import spool
from job_facts import mpi_calls, tasks
from mpi_jobs import HANG_S, IPM, MPIS, PRELOAD, compile_program, descendants, kill_job, launcher, only_profile, run
from ring_job import PROGRAMS, RING, check_ring
from rough_jobs import await_deaths
from two_hosts import two_host_launcher

ONE_EACH = {"node-a": 1, "node-b": 1}


def ipm_run(folder, *words, **settings):
    return run([IPM, "run", *words], folder, {**os.environ, **settings})


def spools_of(profile):
    return spool.files(spool.default_folder(), tasks(profile)[0].get("cookie"))


def test_leaves_the_profile_and_page_and_only_the_jobs_output(tmp_path):
    job = ipm_run(tmp_path, "-o", "new folder/é", "--", *launcher(2), compile_program(RING, tmp_path))
    assert (job.returncode, job.stdout) == (0, "sum 1\n")
    profile = only_profile(tmp_path / "new folder/é")
    check_ring(profile)
    assert str(profile) in job.stderr
    assert str(profile.with_suffix(".html")) in job.stderr
    assert "<html" in profile.with_suffix(".html").read_text()
    assert not spools_of(profile)


def test_outfile_is_reported_each_time_it_is_written_and_not_otherwise(trouble, tmp_path):
    for _ in range(2):
        job = ipm_run(tmp_path, *launcher(2), trouble(), "status", IPM_OUTFILE="logs/mine.xml")
        assert job.returncode == 9
        (tmp_path / "logs/mine.html").unlink()
    assert "no profile" in ipm_run(tmp_path, "true", IPM_OUTFILE="logs/mine.xml").stderr


@pytest.mark.parametrize("settings", [{"ipm_logdir": " logs ", "IPM_LOG_BY_DATE": "yes"}, {"IPM_OUTFILE": "logs/"}])
def test_follows_the_librarys_settings(settings, tmp_path):
    ipm_run(tmp_path, *launcher(2), compile_program(RING, tmp_path), **settings)
    assert only_profile(tmp_path / "logs").with_suffix(".html").exists()


@pytest.mark.parametrize(
    "settings",
    [{"IPM_SPOOL": "x" * 300}, {"IPM_LOGDIR": "/dev/null/logs"}, {"IPM_OUTFILE": "x" * 300}, {"TMPDIR": "/dev/null"}],
    ids=lambda settings: next(iter(settings)),
)
def test_a_bad_setting_costs_neither_the_job_nor_its_page(settings, trouble, tmp_path):
    job = ipm_run(tmp_path, *launcher(2), trouble(), "status", **settings)
    assert job.returncode == 9, job.stderr
    assert only_profile(tmp_path).with_suffix(".html").exists()


def test_a_recovered_profile_is_not_poured_into_a_device(trouble, tmp_path):
    (tmp_path / "sink").symlink_to("/dev/null")
    assert ipm_run(tmp_path, *launcher(2), trouble(), "abort", IPM_OUTFILE="sink").returncode == 5
    assert list(tasks(only_profile(tmp_path))) == [0, 1]


def test_runs_a_script_that_names_no_interpreter(tmp_path):
    (tmp_path / "job").write_text('exit "$1"')
    (tmp_path / "job").chmod(0o755)
    assert ipm_run(tmp_path, "./job", "7").returncode == 7


def test_never_takes_another_jobs_profile_or_spool(trouble, tmp_path):
    other = ["env", "IPM_RUN_ID=another", *launcher(2), trouble()]
    job = ipm_run(tmp_path, "sh", "-c", '"$@"; "$@" abort', "sh", *other, IPM_SPOOL="spool")
    assert "no profile" in job.stderr
    assert only_profile(tmp_path)
    assert len(spool.files(tmp_path / "spool")) == 2
    assert not list(tmp_path.glob("*.html"))


def test_a_page_that_cannot_be_written_leaves_the_status_alone(trouble, tmp_path):
    (tmp_path / "a.ipm.html").mkdir()
    job = ipm_run(tmp_path, *launcher(2), trouble(), IPM_OUTFILE="a.ipm.xml")
    assert job.returncode == 0
    assert "could not write the page" in job.stderr


@pytest.mark.parametrize(("mpi", "how"), [("mpich", "abort"), ("mpich", "segfault"), ("openmpi", "abort")])
def test_recovers_a_crashed_job(mpi, how, trouble, tmp_path):
    command = [*launcher(2, mpi), trouble(mpi), how]
    job = ipm_run(tmp_path, "--", *command)
    assert job.returncode == 5 if how == "abort" else job.returncode != 0
    profile = only_profile(tmp_path)
    assert 'partial="1"' in profile.read_text()
    assert [mpi_calls(task)["MPI_Barrier"] for task in tasks(profile).values()] == [(3, 0), (3, 0)]
    assert profile.with_suffix(".html").exists()
    assert not spools_of(profile)


def test_recovery_needs_no_temporary_folder(trouble, tmp_path):
    script = "import runpy, sys, tempfile; tempfile.tempdir = '/dev/null'; del sys.argv[0]; "
    script += "runpy.run_path(sys.argv[0], {}, '__main__')"
    command = [sys.executable, "-c", script, IPM, "run", *launcher(2), trouble(), "abort"]
    assert run(command, tmp_path).returncode == 5
    assert list(tasks(only_profile(tmp_path))) == [0, 1]


def test_spools_that_cannot_be_read_are_named_and_cost_no_other_world_its_profile(trouble, tmp_path):
    script = 'mkdir spool; echo rubbish > spool/ipm-1-a.0.spool; exec "$@"'
    job = ipm_run(tmp_path, "sh", "-c", script, "sh", *launcher(2), trouble(), "abort", IPM_SPOOL="spool")
    assert job.returncode == 5
    assert re.search(r"could not make a profile from .*ipm-1-a.0.spool: it is", job.stderr)
    assert list(tasks(only_profile(tmp_path))) == [0, 1]


def test_says_how_to_gather_the_spools_of_other_nodes(trouble, tmp_path):
    program = f"{trouble()} abort"
    (tmp_path / "job.sh").write_text(f"{' '.join(launcher(1))} {program} : -n 1 env IPM_SPOOL=elsewhere {program}")
    job = ipm_run(tmp_path, "-o", "out", "sh", "job.sh")
    assert list(tasks(only_profile(tmp_path))) == [0]
    assert not spools_of(only_profile(tmp_path))

    *gather, _local, shared = shlex.split(re.search(r"ipm: +(.*--gather.*)", job.stderr)[1])
    await_deaths(tmp_path / "elsewhere")
    assert run([*gather, "elsewhere", shared], tmp_path).returncode == 0
    assert run([IPM, *shlex.split(re.search(r"and then: ipm (.*)", job.stderr)[1])], tmp_path).returncode == 0
    (whole,) = tmp_path.glob("*.ipm.xml")
    assert list(tasks(whole)) == [0, 1]


@pytest.mark.parametrize("victim", ["ipm", "launcher"])
def test_recovers_after_a_kill(victim, trouble, started, tmp_path):
    job = started([IPM, "run", "--", *launcher(2), trouble(), "sleeper"])
    if victim == "ipm":
        job.terminate()
    else:
        os.kill(descendants(job.pid)[0], signal.SIGKILL)
    job.communicate(timeout=HANG_S)
    assert victim == "ipm" or job.returncode == 128 + signal.SIGKILL
    assert [mpi_calls(task)["MPI_Barrier"] for task in tasks(only_profile(tmp_path)).values()] == [(3, 0), (3, 0)]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR1])
def test_forwards_signals(number, started):
    script = f"""
import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [{number:d}])
open("up", "w").close()
sys.exit(int(signal.sigwait([{number:d}])))
"""
    job = started([IPM, "run", sys.executable, "-c", script], ready=["up"])
    job.send_signal(number)
    assert job.wait(HANG_S) == number


def test_ctrl_c_reaches_the_job_once(tmp_path):
    script = """
import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
print("up", flush=True)
sender = signal.sigwaitinfo([signal.SIGINT]).si_pid
sys.exit(40 + (sender != 0) + (signal.sigtimedwait([signal.SIGINT], 0.3) is not None))
"""
    terminal, side = pty.openpty()
    command = ["setsid", "--ctty", IPM, "run", sys.executable, "-c", script]
    job = subprocess.Popen(command, cwd=tmp_path, stdin=side, stdout=side, stderr=side)
    try:
        assert os.read(terminal, 2) == b"up"
        os.write(terminal, b"\x03")
        assert job.wait(HANG_S) == 40
    finally:
        if job.poll() is None:
            kill_job(job)
        os.close(terminal)
        os.close(side)


def test_the_job_keeps_its_input_arguments_signals_and_preload(tmp_path):
    script = 'cat; printf "%s|" "$@" "$LD_PRELOAD" "$LC_CTYPE"; exec grep -E "Sig(Blk|Ign)" /proc/self/status'
    command = ["sh", "-c", script, "sh", "-o", "--help", "two words", ""]
    options = {"cwd": tmp_path, "input": b"typed ", "capture_output": True}
    bare = subprocess.run(command, env={"LD_PRELOAD": f"libm.so.6:{PRELOAD}"}, **options)
    assert bare.stdout.startswith(b"typed -o|--help|two words||libm.so.6:")
    assert subprocess.run([IPM, "run", *command], env={"LD_PRELOAD": "libm.so.6"}, **options).stdout == bare.stdout


def remote_job(folder, mpi):
    """Like ssh, and unlike the usual stand-in, it passes on none of the environment."""
    command = two_host_launcher(folder, mpi, ONE_EACH)
    rsh = folder / "rsh-stand-in"
    rsh.write_text(rsh.read_text().replace("exec unshare", 'exec env -i PATH="$PATH" HOME="$HOME" unshare'))
    return command


@pytest.mark.parametrize(
    ("mpi", "options"),
    [
        ("mpich", []),
        ("mpich", ["-genvnone"]),
        ("mpich", ["-genv", "LD_PRELOAD", "libm.so.6"]),
        ("openmpi", ["-x", "HOME"]),
        ("openmpi", ["-x", "LD_PRELOAD=libm.so.6"]),
        ("openmpi", ["--mca", "mca_base_env_list", "HOME"]),
    ],
)
def test_reaches_remote_ranks(mpi, options, trouble, tmp_path):
    first, *rest = remote_job(tmp_path, mpi)
    job = ipm_run(tmp_path, "-o", "out", "--", first, *options, *rest, trouble(mpi))
    assert job.returncode == 0, job.stderr
    assert [task.findtext("host") for task in tasks(only_profile(tmp_path / "out")).values()] == list(ONE_EACH)


@pytest.mark.parametrize("mpi", MPIS)
def test_reaches_remote_ranks_from_a_script(mpi, trouble, tmp_path):
    (tmp_path / ".openmpi").mkdir()
    (tmp_path / ".openmpi/mca-params.conf").write_text("mca_base_env_list = HOME\n")
    (tmp_path / "job.sh").write_text(" ".join([*remote_job(tmp_path, mpi), str(trouble(mpi))]))
    job = ipm_run(tmp_path, "sh", "job.sh", HOME=str(tmp_path))
    assert job.returncode == 0, job.stderr
    assert len(tasks(only_profile(tmp_path))) == 2


def test_says_why_there_is_no_profile(trouble, tmp_path):
    sources = [PROGRAMS / "strange_user.c", PROGRAMS / "strange_mpi.c"]
    subprocess.run(["cc", "-static", *sources, "-o", tmp_path / "static"], check=True)
    subprocess.run(["cc", *sources, "-o", tmp_path / "own_mpi"], check=True)
    cases = {
        "static is statically linked": ipm_run(tmp_path, *launcher(1), "./static"),
        "own_mpi has its MPI linked in statically": ipm_run(tmp_path, "./own_mpi"),
        "true is not linked to MPI": ipm_run(tmp_path, *launcher(1), "true"),
        "`env -u LD_PRELOAD` clears": ipm_run(tmp_path, *launcher(2), "env", "-u", "LD_PRELOAD", trouble()),
        "IPM_DISABLE is set": ipm_run(tmp_path, *launcher(2), trouble(), IPM_DISABLE="Yes"),
        "IPM_LOG is none": ipm_run(tmp_path, *launcher(2), "env", "IPM_LOG=None", trouble()),
    }
    for reason, job in cases.items():
        assert job.returncode == 0
        assert reason in job.stderr
    assert not list(tmp_path.glob("*.xml"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name the job"),
        (["no-such-launcher"], "cannot run 'no-such-launcher': No such file"),
        (["-o", "/dev/null", "touch", "ran"], "it is not a folder"),
    ],
)
def test_bad_arguments(words, message, tmp_path):
    job = ipm_run(tmp_path, *words)
    assert job.returncode == 2
    assert message in job.stderr
    assert len(job.stderr.splitlines()) == 1
    assert not list(tmp_path.iterdir())
