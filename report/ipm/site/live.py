"""A running job's spools from all of its nodes, by one small step inside its allocation."""

import contextlib
import os
import select
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ipm.base.errors import InputError
from ipm.launch import spool
from ipm.launch.installation import installed
from ipm.site import slurm
from ipm.site.config import Site
from ipm.site.heads import head_of_spools

PATIENCE_S = 30  # for a node's answer; the ranks of one that gives none are unknown
# For each line that it reads, a node copies the spools to the folder of that name, and answers with a line.
_COPIER = """recover=$1 shared=$2; shift 2
while read -r name; do for spools; do "$recover" --copy "$spools" "$shared/$name"; done; echo; done"""
_ERRORS = "errors"


def running_components(wanted: str) -> list[slurm.Queued]:
    """A heterogeneous job has several."""
    found = [job for job in slurm.own_running_jobs() if job.is_of(wanted)]
    if len(found) > 1 and "_" in found[0].shown_id:
        raise InputError(
            f"{wanted} is an array with {len(found):,} running tasks; name one, such as {found[0].shown_id}"
        )
    if not found:
        raise InputError(f"you have no running job {wanted}; `ipm report --job {wanted}` shows one that has ended")
    return found


class Copier:
    def __init__(self, shared: Path, steps: dict[subprocess.Popen[bytes], int], wanted: str) -> None:
        """`steps` has the number of nodes of each."""
        self._shared, self._steps, self._wanted, self._round = shared, steps, wanted, 0
        self._errors = shared / _ERRORS

    def copy(self) -> Path:
        """A folder with the spools as they are now. It lasts until the next call."""
        shutil.rmtree(self._shared / str(self._round), ignore_errors=True)
        self._round += 1
        (folder := self._shared / str(self._round)).mkdir()
        owed = {}
        for step, nodes in self._steps.items():
            assert step.stdin and step.stdout
            with contextlib.suppress(BrokenPipeError):
                os.write(step.stdin.fileno(), f"{self._round}\n".encode())
                owed[step.stdout.fileno()] = nodes
        deadline = time.monotonic() + PATIENCE_S
        while owed and (ready := select.select(list(owed), [], [], max(deadline - time.monotonic(), 0))[0]):
            answers = os.read(ready[0], 1 << 16)
            owed[ready[0]] -= answers.count(b"\n")
            if owed[ready[0]] <= 0 or not answers:
                del owed[ready[0]]
        return folder

    def newest(self) -> tuple[Path, str]:
        """A fresh copy, and the cookie of the run to show: the newest, and a living one if there is any."""
        folder = self.copy()
        cookies = {cookie for place in (folder, *folder.glob("*/")) for cookie in spool.cookies(place)}
        heads = [head for it in cookies if (head := head_of_spools([folder], it)) and head.is_of(self._wanted)]
        if not heads and (said := self._errors.read_text(errors="replace").strip()):
            raise InputError(f"cannot look into job {self._wanted}: {said.splitlines()[0]}")
        if not heads:
            raise InputError(f"job {self._wanted} is running, but no MPI program with IPM was seen on its nodes")
        return folder, max(heads, key=lambda head: (head.state == "running", head.start)).cookie


@contextlib.contextmanager
def copying(site: Site | None, wanted: str) -> Iterator[Copier]:
    """Without a site, the spools are those of `ipm run`, and their copies go by way of the current folder."""
    components = running_components(wanted)
    places = [site.spools_of(job.job_id) for job in components] if site else [str(spool.chosen_folder())]
    with contextlib.ExitStack() as stack:
        parent = site.gathered if site else Path.cwd()
        shared = stack.enter_context(
            tempfile.TemporaryDirectory(prefix=".ipm-top-", dir=parent, ignore_cleanup_errors=True)
        )
        copier = ["/bin/sh", "-c", _COPIER, "sh", str(installed("bin/ipm-recover")), shared, *places]
        errors = stack.enter_context((Path(shared) / _ERRORS).open("ab"))
        steps = {stack.enter_context(_step(job, copier, errors)): int(job.nodes) for job in components}
        yield Copier(Path(shared), steps, wanted)


@contextlib.contextmanager
def _step(job: slurm.Queued, command: list[str], errors: IO[bytes]) -> Iterator[subprocess.Popen[bytes]]:
    """It takes no CPU, memory or GPU away from the job's own steps."""
    size = [f"--jobid={job.job_id}", f"--nodes={job.nodes}", f"--ntasks={job.nodes}", "--ntasks-per-node=1"]
    manners = [
        "--overlap",
        "--mem=0",
        "--gres=none",
        "--mpi=none",
        "--job-name=ipm-top",
        "--chdir=/",
        "--kill-on-bad-exit=0",
    ]
    environment = slurm.environment() | {"IPM_DISABLE": "yes"}
    with subprocess.Popen(
        ["srun", *size, *manners, *command],
        env=environment,
        start_new_session=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=errors,
    ) as step:
        try:
            yield step
        finally:
            try:
                step.communicate(timeout=5)
            except subprocess.TimeoutExpired:
                step.terminate()
