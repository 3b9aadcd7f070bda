"""Asking Slurm."""

import os
import re
import subprocess
from typing import NamedTuple

from ipm.base.errors import InputError

PATIENCE_S = 600
# 123, an array's task 123_4, a component 123+1, or a step 123.0. A cookie has 16 digits or more.
JOB_ID = re.compile(r"([0-9]{1,15}(?:_[0-9]+)?)(?:\+([0-9]{1,4}))?(?:\.([0-9]+))?")


class Queued(NamedTuple):
    job_id: str
    shown_id: str
    state: str
    nodes: str
    start: str
    name: str

    def is_of(self, wanted: str) -> bool:
        """An array's id stands for all its tasks, and a component's for the whole heterogeneous job."""
        words = JOB_ID.fullmatch(wanted)
        return bool(words and words[1] in (self.job_id, self.shown_id, re.split("[_+]", self.shown_id)[0]))


def environment() -> dict[str, str]:
    """Without the variables by which users change the commands' output, and without those of a job that we run in."""
    kept = ("SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_JWT")
    ours = ("SLURM", "SACCT_", "SQUEUE_", "SRUN_", "LD_PRELOAD")
    own = {name: value for name, value in os.environ.items() if name in kept or not name.startswith(ours)}
    return own | {"SLURM_TIME_FORMAT": "%s"}


def ask(*words: str) -> list[str]:
    try:
        done = subprocess.run(
            words, env=environment(), capture_output=True, encoding="utf-8", errors="replace", timeout=PATIENCE_S
        )
    except FileNotFoundError:
        raise InputError(f"{words[0]} is not on PATH") from None
    except subprocess.TimeoutExpired:
        raise InputError(f"{words[0]} did not answer within {PATIENCE_S} s") from None
    if done.returncode:
        raise InputError(f"{words[0]} failed: {' '.join(done.stderr.split())}")
    return done.stdout.split("\n")[:-1]


def queue(*options: str) -> list[Queued]:
    """Jobs that hold nodes. One whose epilogs still run is among them."""
    states = "--states=RUNNING,COMPLETING,SUSPENDED,CONFIGURING,STOPPED"
    lines = ask("squeue", "--all", "--noheader", states, "--format=%A|%i|%T|%D|%S|%j", *options)
    return [Queued(*fields) for line in lines if len(fields := line.split("|", 5)) == len(Queued._fields)]


def own_running_jobs() -> list[Queued]:
    return [job for job in queue(f"--user={os.geteuid()}") if job.state == "RUNNING"]


def endings(job_id: str) -> dict[str, tuple[str, float]]:
    """The state and the end of a job and its steps, by JOB and JOB.STEP. Nothing where Slurm keeps no accounts."""
    try:
        lines = ask("sacct", "--noheader", "--parsable2", "--format=JobIDRaw,State,End", f"--jobs={job_id}")
    except InputError:
        return {}
    rows = (line.split("|") for line in lines)
    return {row[0]: (row[1], float(row[2])) for row in rows if len(row) == 3 and row[2].isdecimal()}


def configuration() -> dict[str, str]:
    pairs = (line.partition("=") for line in ask("scontrol", "show", "config"))
    return {name.strip(): value.strip() for name, _, value in pairs}
