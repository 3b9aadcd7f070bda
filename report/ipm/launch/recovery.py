"""Profiles from spools, for `ipm recover`, `ipm top` and the end of `ipm run`."""

import contextlib
import os
import shlex
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from ipm.base.errors import InputError
from ipm.base.output import write_file
from ipm.launch import spool
from ipm.launch.installation import installed
from ipm.launch.results import Results
from ipm.model.profile import Profile
from ipm.readers import read_profile

LAST_RANK_WAIT_S = 2.0


@contextlib.contextmanager
def draft() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix="ipm-") as folder:
            yield Path(folder) / "recovered.ipm.xml"
    except OSError as error:
        raise InputError(f"cannot recover the spools: {error}") from None


def keep(profile: Profile, target: Path) -> None:
    write_file(target, profile.path.read_text(encoding="utf-8"))


def is_running(profile: Profile) -> bool:
    return bool((profile.tasks.state == "running").any())


def recover_run(results: Results, ended: float, say: Callable[[str], None]) -> None:
    """Writes a profile for each world of this run that left spools instead of one."""
    folder = results.spool
    assert folder
    for cookie in results.new_cookies():
        with draft() as path:
            profile = _once_dead(results, folder, cookie, ended, path)
            if profile and not any(read_profile(whole).job.cookie == cookie for whole in results.profiles()):
                say(f"the job did not finish; recovered a partial profile from its spools in {folder}")
                _keep_with_fallback(profile, spool.profile_name([folder], cookie), results, say)
        if profile and folder == spool.default_folder() and not is_running(profile):
            _clear(folder, profile, results, say)


def _once_dead(results: Results, folder: Path, cookie: str, ended: float, path: Path) -> Profile | None:
    """A killed launcher's ranks outlive it for a moment. None for another job, whose spools may be unreadable."""
    deadline = time.monotonic() + LAST_RANK_WAIT_S
    while True:
        try:
            spool.recover([folder], path, cookie, ended)
        except InputError:
            return None
        if not results.is_ours(path):
            return None
        profile = read_profile(path)
        if not is_running(profile) or time.monotonic() > deadline:
            return profile
        time.sleep(0.1)


def _keep_with_fallback(profile: Profile, name: str, results: Results, say: Callable[[str], None]) -> None:
    outfile = results.outfile
    target = outfile if outfile and not results.is_ours(outfile) else results.folder / name
    try:
        keep(profile, target)
    except InputError as error:
        say(f"{error}; using the current folder")
        keep(profile, Path(name))


def _clear(folder: Path, profile: Profile, results: Results, say: Callable[[str], None]) -> None:
    """Frees the node's memory. Where other nodes hold the rest of the spools, ours wait for them beside the profile."""
    cookie = profile.job.cookie
    if not profile.job.absent:
        for file in spool.files(folder, cookie):
            file.unlink(missing_ok=True)
        return
    shared = (results.folder if os.access(results.folder, os.W_OK) else Path.cwd()) / f"ipm-{cookie}.spools"
    spool.gather(folder, shared, cookie)
    gather = [str(installed("bin/ipm-recover")), "--gather", "--job", cookie, str(folder), str(shared)]
    say("some ranks are absent. If they ran on other nodes, run this on each, with srun or mpiexec:")
    say(f"  {shlex.join(gather)}")
    say(f"and then: ipm recover {shlex.quote(str(shared))}")
