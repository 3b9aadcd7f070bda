"""The end of `ipm run`: a profile for each world that left spools or parts in place of a whole one."""

import os
import shlex
import shutil
import stat
import time
from collections.abc import Callable
from pathlib import Path

from ipm.base.errors import InputError, cause_of
from ipm.base.text import counted
from ipm.launch import spool
from ipm.launch.installation import installed
from ipm.launch.recovery import Recovered, recovered
from ipm.launch.results import Results, cookie_of
from ipm.launch.stacks import Stacks
from ipm.model.absent import MISSING, UNPROFILED
from ipm.model.profile import Profile
from ipm.readers import read_profile

LAST_RANK_WAIT_S = 2.0
Say = Callable[[str], None]


def collect(results: Results, cookie: str, folders: list[Path], ended: float, stacks: Stacks, say: Say) -> None:
    """`folders` hold that world's spools or parts."""
    try:
        profile = _recover_once_dead(results, cookie, folders, ended, stacks, say)
    except InputError:
        if any(spool.files(folder, cookie) for folder in folders):
            raise
        return  # It was another job, which has since ended and removed them.
    if profile and not profile.is_running:
        _clear(folders, profile, results, say)


def _recover_once_dead(
    results: Results, cookie: str, folders: list[Path], ended: float, stacks: Stacks, say: Say
) -> Profile | None:
    """None for another job."""
    deadline = time.monotonic() + LAST_RANK_WAIT_S
    while True:
        with recovered(folders, cookie, ended, stacks) as found:
            if not results.is_ours(found.profile.path):
                return None
            # A killed launcher's ranks outlive it for a moment.
            if not found.profile.is_running or time.monotonic() > deadline:
                _keep_if_fuller(found, folders, results, say)
                return found.profile
        time.sleep(0.1)


def _keep_if_fuller(found: Recovered, folders: list[Path], results: Results, say: Say) -> None:
    profile, parts = found.profile, list(filter(spool.is_parts_folder, folders))
    earlier = next((path for path in results.profiles() if cookie_of(path) == profile.job.cookie), None)
    if earlier and read_profile(earlier).fullness >= profile.fullness:
        return
    for note in found.notes:
        say(note)
    if profile.cut_short:
        say(f"the job did not finish; recovered a partial profile from its spools in {folders[0]}")
    else:
        share = f"{len(profile.tasks):,} of " if profile.job.absent else ""
        say(f"joined the parts of {share}{counted(profile.job.ranks, 'rank')}")
    name, outfile = spool.profile_name(folders, profile.job.cookie), results.outfile
    usual = (parts[0].parent if parts else results.folder) / name
    try:
        _make_date_folders(results)
        found.keep(earlier or (outfile if outfile and not results.is_ours(outfile) else usual))
    except (InputError, OSError) as error:
        say(f"{cause_of(error)}; using the current folder")
        found.keep(Path(name))


def _make_date_folders(results: Results) -> None:
    """Under a folder that users share they take its mode, as when the library makes them."""
    top = Path(results.settings.variables.get("IPM_LOGDIR") or results.folder)
    for folder in reversed([it for it in (results.folder, *results.folder.parents) if top in it.parents]):
        if top.is_dir() and not folder.exists() and (mode := top.stat().st_mode) & stat.S_ISVTX:
            folder.mkdir(exist_ok=True)
            folder.chmod(stat.S_IMODE(mode))


def _clear(folders: list[Path], profile: Profile, results: Results, say: Say) -> None:
    """What the profile holds in full is removed. The rest stays, since more may be made of it."""
    is_all = profile.job.absent.by_reason().keys() <= {UNPROFILED}
    for folder in folders:
        if spool.is_parts_folder(folder) and is_all:
            shutil.rmtree(folder)
        elif spool.is_parts_folder(folder):
            say(f"the parts stay in {folder}. A rank that was killed, or lacks the library, leaves none.")
            say("If other nodes hold more on their own disks, copy those there and run:")
            say(f"  ipm recover {shlex.quote(str(folder))}")
        elif folder == spool.default_folder() and is_all:
            for file in spool.files(folder, profile.job.cookie):
                file.unlink(missing_ok=True)
        elif folder == spool.default_folder():
            _move_beside_profile(folder, profile, results, say)


def _move_beside_profile(folder: Path, profile: Profile, results: Results, say: Say) -> None:
    """Frees the node's memory. Where other nodes hold the rest of the spools, ours wait for them there."""
    cookie = profile.job.cookie
    shared = (results.folder if os.access(results.folder, os.W_OK) else Path.cwd()) / f"ipm-{cookie}.spools"
    spool.gather(folder, shared, cookie)
    if MISSING not in profile.job.absent.by_reason():
        say(f"some spools are damaged; all are kept in {shared}")
        return
    gather = [str(installed("bin/ipm-recover")), "--gather", "--job", cookie, str(folder), str(shared)]
    say("some ranks are absent. If they had the library on other nodes, run this on each, with srun or mpiexec:")
    say(f"  {shlex.join(gather)}")
    say(f"and then: ipm recover {shlex.quote(str(shared))}")
