"""The profile of a job that the user names by its id: finished, dead or running."""

from collections.abc import Callable

from ipm.base.errors import InputError
from ipm.launch.recovery import recovered
from ipm.model.profile import Profile
from ipm.site.config import site_if_any
from ipm.site.live import copying, running_components
from ipm.site.own_jobs import runs_of_job

OTHERS_NAMED = 8


def profile_of_job(wanted: str, say: Callable[[str], None]) -> Profile:
    """Of several runs, the one that is running, or else the longest."""
    site = site_if_any()
    runs = runs_of_job(site, wanted)
    if _is_running(wanted) and not (runs and "." in wanted):
        try:
            with copying(site, wanted) as copier:
                folder, cookie = copier.newest()
                with recovered([folder], cookie) as found:
                    return found.profile
        except InputError:
            if not runs:
                raise
    if not runs:
        where = f"{site.profiles} or " if site else ""
        raise InputError(f"no profile of your job {wanted} is in {where}IPM_LOGDIR or this folder; see `ipm jobs`")
    longest = max(runs, key=lambda run: run.head.wall_s)
    if others := [run.head.shown_id for run in runs if run is not longest]:
        listed = ", ".join(others[:OTHERS_NAMED]) + (", ..." if len(others) > OTHERS_NAMED else "")
        say(f"this is {longest.head.shown_id}, the longest of {len(runs):,} runs; the others are {listed}")
    return longest.read()


def _is_running(wanted: str) -> bool:
    try:
        return bool(running_components(wanted))
    except InputError:  # also where there is no Slurm
        return False
