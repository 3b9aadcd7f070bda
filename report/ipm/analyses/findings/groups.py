"""Recognises ranks that have a job of their own, such as PME ranks or one of two coupled models."""

import numpy as np

from ipm.analyses.account.teams import LEAST_MEETINGS
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.extra_work import other_functions
from ipm.base.text import named_ranks
from ipm.model.columns import Groups, Mask
from ipm.model.parts import LBST, MPI
from ipm.model.profile import NONE

MOST_SHARED_CALLS = 0.5


def other_job(job: Diagnosis, region: int, late: Mask, others: Mask) -> str | None:
    """A sentence that says how the others' job differs from that of the late ranks, if it does."""
    if not others.any():
        return None
    functions = other_functions(job, region, late, others)
    signs = [f"they run {functions}"] if functions else []
    if late.sum() > 1 and (name := _communicator_of(job, late)):
        signs.append(f"they are outside the communicator {name}")
    elif late.sum() > 1 and _shared_calls(job, late, others) < MOST_SHARED_CALLS:
        signs.append("they call MPI from other lines")
    ranks = named_ranks(job.profile.tasks.rank[others].tolist())
    return f"The job of {ranks} is a different one: {' and '.join(signs)}." if signs else None


def _communicator_of(job: Diagnosis, late: Mask) -> str | None:
    """One that just these ranks use, again and again."""
    rows = job.profile.rows
    chosen = (rows.communicator != NONE) & (rows.count >= LEAST_MEETINGS)
    users = Groups(rows.communicator[chosen], job.task[chosen])
    number, is_late = rows.communicator[chosen][users.member], late[job.task[chosen][users.member]]
    fitting = (np.bincount(number) == late.sum()) & (np.bincount(number, is_late) == late.sum())
    return job.profile.communicators[int(fitting.argmax())].name if fitting.any() else None


def _shared_calls(job: Diagnosis, late: Mask, others: Mask) -> float:
    """The share of the others' MPI calls that come from sites which the late ranks have too."""
    rows = job.profile.rows
    theirs = rows.count * (others[job.task] & job.profile.rows_in_part(MPI, LBST))
    return float(theirs[np.isin(rows.site, rows.site[late[job.task]])].sum() / theirs.sum()) if theirs.any() else 1
