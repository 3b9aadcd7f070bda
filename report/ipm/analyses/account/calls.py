"""The wall time in calls, row by row, before any waiting is traced."""

from dataclasses import dataclass

import numpy as np

from ipm.analyses.account.run import Run
from ipm.analyses.breakdown import on_main_thread
from ipm.analyses.payloads import payloads
from ipm.analyses.waits import row_waits
from ipm.model.calls import Kind
from ipm.model.columns import Floats, Mask, compact, ratio
from ipm.model.io_manners import FORMATTED, rows_that_are
from ipm.model.parts import CALC, IO, LBST, MPI
from ipm.model.profile import Profile

TRANSFER_BYTES = 8 * 1024  # about where moving a message comes to take longer than starting it
FORMATTING_S_PER_BYTE = 20e-9  # a formatted call that is slower waits for the file system


@dataclass(frozen=True, eq=False)
class CallTime:
    """Each row's seconds on the thread that initialised MPI, in parts that add up to them."""

    waiting: Floats
    polling: Floats
    moving: Floats  # the rest of the time in MPI and LBST
    formatting: Floats
    io: Floats


def call_time(run: Run) -> CallTime:
    profile, rows, waited = run.profile, run.profile.rows, row_waits(run.profile)
    in_mpi, in_io = profile.rows_in_part(MPI, LBST), profile.rows_in_part(IO)
    share = on_main_thread(profile) * 1.0
    # IPM 2's rows may hold more than its parts do.
    for chosen, parts in ((in_mpi, (MPI, LBST)), (in_io, (IO,))):
        measured_s = np.sum([run.whole.part_s[part] for part in parts], axis=0)
        share[chosen] *= np.fmin(ratio(measured_s, run.by_task(rows.seconds * share * chosen)), 1)[run.task[chosen]]
    mpi_s, io_s = rows.seconds * share * in_mpi, compact(rows.seconds * share * in_io)
    waiting = np.minimum(waited * share, mpi_s)
    mpi_s -= waiting
    polling = compact(mpi_s * profile.rows_of_kind(Kind.POLL))
    mpi_s -= polling
    formatting = compact(np.minimum(io_s, FORMATTING_S_PER_BYTE * rows.bytes) * rows_that_are(profile, FORMATTED))
    return CallTime(waiting, polling, mpi_s, formatting, compact(io_s - formatting))


def moves_at_least(profile: Profile, size: int) -> Mask:
    """Rows that lost their size have 0 there, and tell it only by their sum."""
    rows = profile.rows
    return np.asarray((payloads(profile).message_bytes >= size) | (rows.bytes >= size * rows.count.clip(1)))


def finished_early(run: Run) -> Floats:
    """How long each rank waits in MPI_Finalize, which is in no row. Both its wall time and its clock must say so."""
    tasks = run.profile.tasks
    if run.profile.cut_short:
        return np.asarray((run.wall_s - tasks.wall_s) * (tasks.state == "finished"))
    if np.isinf(tasks.start).any():
        return np.zeros(len(tasks))
    end = tasks.start + tasks.wall_s
    return np.fmin(run.wall_s - tasks.wall_s, float(end.max()) - end).clip(0)


def further_parts(profile: Profile) -> list[str]:
    return [part for part in profile.parts if part not in (CALC, MPI, IO, LBST)]
