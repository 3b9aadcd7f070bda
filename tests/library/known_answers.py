"""Runs a program of cases/, and compares its profile with the right values in its comments:

    ranks: 2                  how many ranks (default 2)
    flags: -pthread           extra compiler flags
    env: IPM_X=1              extra environment
    only: mpich               the one MPI that can run it
    exit: nonzero             the job is meant to fail
    stdout: done              text that the output must hold, or the file `stdout` that the program wrote
    unchanged: stdout         the program prints the same lines as without the profiler
    calls: Init Finalize      all the MPI calls that the profile may hold
    expect: call=MPI_Send rank=0 region=halo peer=1 count=10 bytes=8000

An `expect` selects among recorded.facts() and sums the keys in SUMS, each to a number or a range LOW..HIGH
or LOW.. with no upper bound. A fixed bound on time must be a lower one, since a busy machine makes any call slow.
`call=A,B` holds for each, and no `call` selects the rows of all calls.
A program may also print `expect:` lines, for values that only it can measure.
"""

import math
import re
import shlex
import sys
from pathlib import Path

from library import recorded
from mpi_jobs import COMPILERS, LIBRARY, compile_program, run_job

CASES = sorted(path for path in (Path(__file__).parent / "cases").iterdir() if path.suffix in (*COMPILERS, ".py"))
SUMS = {"count", "bytes", "seconds", "wtime", "nexits", "threads", "paused_s", *recorded.PARTS}
SUMS |= {"reads", "writes", "metas", "bytes_read", "bytes_written"}


def directives(case, name):
    return re.findall(rf"^\s*(?://|!|#)\s*{name}: (.*?)\s*$", case.read_text(), re.M)


def words(case, name):
    return shlex.split(" ".join(directives(case, name)))


def mpi4py_finds(mpi, folder):
    """mpi4py's wheel looks for MPICH under names that Debian does not give it."""
    if mpi != "mpich":
        return {}
    for name in ("libmpi.so", "libmpi.so.12"):
        (folder / name).symlink_to(next(Path("/usr/lib").glob("*/libmpich.so.12")))
    return {"LD_LIBRARY_PATH": folder}


def prepare(case, mpi, folder, flags=()):
    """The arguments for run_job."""
    env = dict(setting.split("=", 1) for setting in words(case, "env"))
    if case.suffix == ".py":
        program = [sys.executable, case]
        env |= mpi4py_finds(mpi, folder)
    else:
        program = compile_program(case, folder, mpi, [*words(case, "flags"), *flags])
    return {"program": program, "folder": folder, "mpi": mpi, "env": env, "ranks": (words(case, "ranks") or [2])[0]}


def mismatches(expectation, found):
    wanted = dict(field.split("=", 1) for field in shlex.split(expectation))
    sums = {key: wanted.pop(key) for key in SUMS & wanted.keys()}
    assert sums, f"{expectation} checks nothing"
    for call in wanted.pop("call", "").split(","):
        for key, bounds in sums.items():
            low, dots, high = bounds.partition("..")
            total = recorded.total(found, key, **wanted, **({"call": call} if call else {"is_row": True}))
            if not float(low) <= total <= float((high or math.inf) if dots else low):
                yield f"{expectation}: {call} has {key}={total:.12g}"


def check(case, job, folder):
    output = job.stdout + job.stderr + "".join(path.read_text() for path in folder.glob("stdout"))
    assert (job.returncode != 0) == (directives(case, "exit") == ["nonzero"]), output
    assert "Segmentation fault" not in output, output
    for text in directives(case, "stdout"):
        assert text in output, f"{text!r} is not in:\n{output}"

    found = recorded.facts_in(folder)
    expectations = directives(case, "expect") + re.findall(r"^expect: (.*)$", job.stdout, re.M)
    assert found or not expectations, output
    wrong = [text for expectation in expectations for text in mismatches(expectation, found)]
    assert not wrong, "\n".join(wrong)
    if calls := words(case, "calls"):
        made = {fact["call"][4:] for fact in found if fact["call"].startswith("MPI_")}
        assert made == set(calls), made ^ set(calls)


def run_and_check(case, mpi, folder, library=LIBRARY):
    options = prepare(case, mpi, folder)
    job = run_job(**options, preload=library)
    check(case, job, folder)
    if directives(case, "unchanged"):
        bare = run_job(**options, preload=None)
        assert sorted(job.stdout.splitlines()) == sorted(bare.stdout.splitlines()), (job.stdout, bare.stdout)
