"""`ipm top --stacks`, and the stacks that `ipm run` takes of a job that is told to end."""

import fcntl
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import ipm
import pytest
from ipm.analyses.hangs.stacks import folded_stacks
from ipm.launch.recovery import recovered
from ipm.launch.spool import cookies
from ipm.launch.stacks import take_stacks
from mpi_jobs import BUILD, HANG_S, IPM, compile_program, job_command, launcher, only_profile, run
from rough_jobs import read_profile, recover

HERE = Path(__file__).parent
SPOOL = {"IPM_SPOOL": "spool"}
PTRACE_SEIZE = 0x4206


def line(source, mark):
    lines = (HERE / source).read_text().splitlines()
    (number,) = (number for number, text in enumerate(lines, 1) if f"/* {mark} */" in text)
    return f"{source}:{number}"


def eventually(look, holds):
    deadline = time.monotonic() + HANG_S
    while not holds(seen := look()):
        assert time.monotonic() < deadline, seen
        time.sleep(0.02)
    return seen


def top(folder, *before):
    done = run([*before, IPM, "top", "spool", "--stacks"], folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def tree_in(text):
    return re.findall(r"^(\d[\d, -]*?)  +(\S.*)$", text.partition("outermost first")[2], re.M)


def stacks_now(folder):
    (cookie,) = cookies(folder / "spool")
    with recovered([folder / "spool"], cookie, stacks=take_stacks(folder / "spool", cookie)) as found:
        return {rank: [step.text for step in steps] for rank, steps in folded_stacks(found.profile).items()}


def pids(folder):
    return [int(task.get("pid")) for task in recover(folder / "spool")[0].iter("task")]


def state_of(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


@pytest.mark.parametrize("mpi", ["mpich", "openmpi"])
def test_the_rank_outside_mpi_shows_its_line_and_the_dead_job_keeps_it(mpi, trouble, started, tmp_path):
    job = started([IPM, "run", *launcher(2, mpi), trouble(mpi), "sleeper"], os.environ | SPOOL)
    sleep, meet = line("trouble.c", "SLEEP"), line("trouble.c", "MEET")
    tree = [("1", f"{line('trouble.c', 'HANG')} (main)"), ("1", f"{sleep} (hang)"), ("1", "pause (libc.so.6)")]
    tree += [("0", f"{meet} (main)"), ("0", "MPI_Barrier")]
    eventually(lambda: top(tmp_path), lambda text: re.search(r"outside MPI for ([2-9]|\d\d)[\d.]* s", text))
    assert tree_in(top(tmp_path)) == tree
    job.terminate()
    said = job.communicate(timeout=HANG_S)[1]
    profile = only_profile(tmp_path)
    read_profile(profile)
    assert tree_in(said) == tree_in(run([IPM, "report", profile], tmp_path).stdout)[: len(tree)] == tree
    assert f"{sleep} (hang)" in profile.with_suffix(".html").read_text()
    first = ipm.load(profile).findings[0]
    assert (first["kind"], first["rank"], first["site"]) == ("held_up", 1, f"{sleep} (hang)")
    assert f"It was at {sleep} (hang), in pause" in first["text"] and meet in first["text"]


def test_no_call_is_cut_short_and_no_signal_lost_even_if_the_tracer_is_killed(started, tmp_path):
    program = compile_program(HERE / "fragile.c", tmp_path, flags=["-D_GNU_SOURCE", "-O0"])
    job = started(job_command(program, ranks=6, env=SPOOL), ready=[f"ready.{rank}" for rank in range(6)])
    ranks = pids(tmp_path)
    eventually(lambda: "".join(state_of(ranks[rank]) for rank in (0, 1, 2, 5)), "SSSD".__eq__)
    lines = {rank: f"{line('fragile.c', mark)} (wait_for_go)" for rank, mark in enumerate(("EPOLL", "RECEIVE", "SEND"))}
    stacks = eventually(lambda: stacks_now(tmp_path), lambda stacks: len(stacks) == 6)
    assert all(stacks[rank][:2] == [f"{line('fragile.c', 'WAIT')} (main)", text] for rank, text in lines.items()), (
        stacks
    )
    command = [BUILD / "bin" / "ipm-stacks", "spool", *cookies(tmp_path / "spool")]
    for _ in range(20):
        assert run(command, tmp_path).returncode == 0
    # Between a stop and its mending, only a living tracer keeps rank 3 from an EINTR.
    for spool in (tmp_path / "spool").glob("*.3.spool"):
        spool.unlink()
    for delay_ms in range(20):
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as tracer:
            time.sleep(delay_ms / 2000)
            tracer.kill()
    (tmp_path / "go").touch()
    out, err = job.communicate(timeout=HANG_S)
    assert job.returncode == 0, out + err


def test_each_reason_for_no_stack_is_told(trouble, started, tmp_path):
    started(job_command([trouble(), "recv_cycle"], env=SPOOL))
    filtered = top(tmp_path, compile_program(HERE / "no_ptrace.c", tmp_path))
    assert "No stack of each of ranks 0-1: tracing is forbidden by a seccomp filter" in filtered

    first, second = pids(tmp_path)
    os.kill(first, signal.SIGSTOP)
    eventually(lambda: state_of(first), "T".__eq__)
    seize = f"import ctypes; print(ctypes.CDLL(None).ptrace({PTRACE_SEIZE}, {second}, 0, 0), flush=True); input()"
    with subprocess.Popen(["python3", "-c", seize], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as debugger:
        assert debugger.stdout.readline() == b"0\n"
        text = top(tmp_path)
        debugger.kill()
    assert "No stack of rank 1: tracing is forbidden, as it is already being traced" in text
    assert {ranks for ranks, _ in tree_in(text)} == {"0"}
    assert state_of(first) == "T"


def test_a_process_that_has_only_the_ranks_number_is_left_alone(trouble, started, tmp_path):
    started(job_command([trouble(), "sleeper"], env=SPOOL))
    (cookie,) = cookies(tmp_path / "spool")
    name = str(tmp_path / f"spool/ipm-{cookie}.{{}}.spool")
    with Path(shutil.copy(name.format(1), name.format(2))).open("rb") as copy:
        assert b'why="ended"' in take_stacks(tmp_path / "spool", cookie)[2]
        fcntl.flock(copy, fcntl.LOCK_EX)
        assert b'why="hidden"' in take_stacks(tmp_path / "spool", cookie)[2]
