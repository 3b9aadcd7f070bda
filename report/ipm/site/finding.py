"""The profile of a job that the user names by its id: finished, dead or running."""

from collections.abc import Callable

from ipm.base.errors import InputError
from ipm.launch.recovery import recovered
from ipm.model.profile import Profile
from ipm.site import slurm
from ipm.site.config import Site, site_if_any
from ipm.site.live import copying
from ipm.site.own_jobs import Run, runs_of_job

OTHERS_NAMED = 8


def profile_of_job(wanted: str, say: Callable[[str], None]) -> Profile:
    """Of several runs, the one that is running, or else the longest."""
    site = site_if_any()
    runs = runs_of_job(site, wanted)
    try:
        live = _from_nodes(site, wanted) if _is_running(wanted) else None
    except InputError:
        if not runs:
            raise
        live = None
    if live and (live.is_running or not runs):
        if runs:
            say(f"this run has not been stored yet; those that have are {_listed(runs)}")
        return live
    if not runs:
        where = f"{site.profiles}, " if site else ""
        raise InputError(f"no profile of your job {wanted} is in {where}IPM_LOGDIR or this folder; see `ipm jobs`")
    longest = max(runs, key=lambda run: run.head.wall_s)
    if others := [run for run in runs if run is not longest]:
        say(f"this is {longest.head.shown_id}, the longest of {len(runs):,} runs; the others are {_listed(others)}")
    return longest.read()


def _from_nodes(site: Site | None, wanted: str) -> Profile:
    with copying(site, wanted) as copier:
        folder, cookie = copier.newest()
        with recovered([folder], cookie) as found:
            return found.profile


def _listed(runs: list[Run]) -> str:
    """A run that is no step of its own has only its path to be named by."""
    names = [run.head.shown_id if run.head.step else str(run.paths[0]) for run in runs]
    return ", ".join(names[:OTHERS_NAMED]) + (", ..." if len(names) > OTHERS_NAMED else "")


def _is_running(wanted: str) -> bool:
    try:
        own = slurm.own_running_jobs()
    except InputError:  # There may be no Slurm.
        return False
    return any(job.is_of(wanted) for job in own)
