"""Runs one small job three times: bare, profiled, and with the library on its first rank alone."""

import os
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ipm.analyses.samples.notes import sample_notes
from ipm.base.text import counted, named_ranks
from ipm.doctor.check import Check
from ipm.launch.preload import preloaded
from ipm.model.profile import Profile
from ipm.readers import read_profile

# A job that lacks the library on some ranks may hang. It gets this long, beyond so many times the profiled job's time.
PATIENCE_S, PATIENCE_TIMES, ENDING_S = 20, 5, 10


class Outcome(NamedTuple):
    ranks: list[int]  # the size of each world that ran to its end
    failure: str | None
    said: str
    seconds: float
    profile: Profile | None


def check_jobs(library: Path, launcher: Sequence[str], compiler: str, folder: Path) -> Iterator[Check]:
    """`folder` is one that the launcher's nodes can read and write."""
    job = [*launcher, str(folder / "job")]
    source = Path(__file__).with_name("job.c")
    if (built := _run([compiler, "-O1", str(source), "-o", job[-1]], folder)).failure:
        yield Check("compiler", f"{built.failure}: {built.said}", "Name the MPI's C compiler with --mpicc.")
        return
    bare = _run(job, folder)
    yield (launched := _launcher(bare, launcher[0], compiler))
    if launched.cure:
        return
    whole = _run(job, folder, library)
    if whole.failure or not whole.profile:
        cure = "Run `make backend MPICC=...` with this MPI's compiler, and install again on every node."
        yield Check("backend", f"{whole.failure or 'the job left no profile'}: {whole.said}".rstrip(": "), cure)
        return
    yield Check("backend", f"there is one for {whole.profile.job.mpi_library}")
    yield _profile(whole.profile, bare.ranks[0], library)
    yield _sampling(whole.profile)
    yield _roll_call(_run([*job, "half"], folder, library, PATIENCE_S + PATIENCE_TIMES * whole.seconds), bare)


def _launcher(bare: Outcome, name: str, compiler: str) -> Check:
    if bare.failure:
        cure = "Give a launcher that works here after --, with its options and no program."
        return Check("launcher", f"without IPM, {bare.failure}: {bare.said}", cure)
    if len(bare.ranks) > 1:
        cure = f"{name} and {compiler} must belong to one MPI: use --mpicc, or srun's --mpi."
        return Check("launcher", "every rank ran alone", cure)
    if sum(bare.ranks) < 2:
        return Check("launcher", f"{name} started {counted(sum(bare.ranks), 'rank')}", "Ask it for two, as by -n 2.")
    return Check("launcher", f"{name} starts {counted(bare.ranks[0], 'rank')}")


def _profile(profile: Profile, ranks: int, library: Path) -> Check:
    if absent := profile.job.absent:
        return Check("profile", f"it lacks {named_ranks(set(absent))}", f"Make {library} readable on every node.")
    if (calls := int(profile.rows.count[profile.rows_of(lambda call: call.name == "MPI_Allreduce")].sum())) != ranks:
        cure = "Unload other tools that wrap MPI."
        return Check("profile", f"it counts {counted(calls, 'call')} of MPI_Allreduce, and not {ranks}", cure)
    return Check("profile", f"it holds {counted(ranks, 'rank')} on {counted(len(profile.hosts), 'host')}")


def _sampling(profile: Profile) -> Check:
    if set(profile.samples.roots.rank.tolist()) == set(profile.tasks.rank.tolist()):
        return Check("sampling", "every rank has samples")
    cure = "Remove that cause, or set IPM_SAMPLE_HZ=0: all but the view inside CALC works without samples."
    return Check("sampling", " ".join(sample_notes(profile)), cure)


def _roll_call(half: Outcome, bare: Outcome) -> Check:
    if not half.failure and half.ranks == bare.ranks and half.profile and half.profile.job.absent:
        return Check("roll call", "a job in which some ranks lack the library ends well")
    seen = half.failure or "the job's result or its profile is wrong"
    return Check("roll call", f"where some ranks lack the library, {seen}", "Set IPM_MERGE=files for this launcher.")


def _run(words: list[str], folder: Path, library: Path | None = None, most_s: float | None = None) -> Outcome:
    environment = {name: value for name, value in os.environ.items() if not name.upper().startswith("IPM_")}
    environment["LD_PRELOAD"] = re.sub(r"[^: ]*libipm\.so", "", environment.get("LD_PRELOAD", ""))
    name, path = words[0], folder / "job.ipm.xml"
    path.unlink(missing_ok=True)
    if library:
        settings = {"IPM_OUTFILE": str(path), "IPM_REPORT": "none", "IPM_SAMPLE_HZ": "250"}
        words, environment = preloaded(words, environment | settings, library)
    start = time.monotonic()
    # A file, since ranks that outlive their launcher would keep a pipe open.
    with (folder / "output").open("w+", errors="replace") as output:
        try:
            process = subprocess.Popen(words, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        except OSError as error:
            return Outcome([], f"{name} cannot be run", str(error.strerror), 0, None)
        failure = _await(process, name, most_s)
        output.seek(0)
        text = output.read()
    ranks = list(map(int, re.findall(r"ipm-doctor ranks (\d+)", text)))
    said = " ".join(re.sub(r"ipm-doctor .*", "", text).split())[:400]
    return Outcome(ranks, failure, said, time.monotonic() - start, read_profile(path) if path.exists() else None)


def _await(process: "subprocess.Popen[bytes]", name: str, most_s: float | None) -> str | None:
    try:
        return f"{name} ended with status {status}" if (status := process.wait(most_s)) else None
    except subprocess.TimeoutExpired:
        process.terminate()
        try:
            process.wait(ENDING_S)
        except subprocess.TimeoutExpired:
            process.kill()
        return "the job hangs"
