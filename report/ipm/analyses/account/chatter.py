"""Tiny messages that come so often that even the waiting for them is latency."""

import numpy as np

from ipm.analyses.account.calls import moves_at_least
from ipm.analyses.account.run import Run
from ipm.analyses.payloads import PROC_NULL, has_peer, row_entries
from ipm.model.calls import Kind, Trait
from ipm.model.columns import Mask
from ipm.model.parts import CALC

TINY_BYTES, TINY_PER_SECOND = 1024, 5_000
LONGEST_TINY_S = 1e-3  # a slower call waits for something other than the network
CROWDED_SHARE = 0.1


def is_crowded(run: Run) -> bool:
    """Whether some rank is known to have waited for a CPU for so long that the wall time is no measure of pace."""
    tasks = run.profile.tasks
    return bool((tasks.queued_s > CROWDED_SHARE * tasks.wall_s).any())


def tiny_rows(run: Run) -> Mask:
    """The quick calls that send, receive or complete tiny messages."""
    profile, rows = run.profile, run.profile.rows
    involved = profile.rows_of_kind(Kind.SEND, Kind.PUT, Kind.GET) & (rows.peer != PROC_NULL)
    involved |= profile.rows_with(Trait.BROADCAST) & (rows.comm_size != 1)
    involved |= profile.rows_of_kind(Kind.SENDRECV, Kind.RECEIVE, Kind.POST, Kind.WAIT)
    involved &= (rows.seconds <= LONGEST_TINY_S * rows.count) & (rows.thread == 0)
    return np.asarray(involved & has_peer(profile) & ~moves_at_least(profile, TINY_BYTES + 1))


def chatter(run: Run) -> Mask:
    profile, tiny, entry = run.profile, tiny_rows(run), row_entries(run.profile)
    paced_s = profile.without_nested(profile.times.part_s[CALC] if is_crowded(run) else profile.times.wall_s)
    is_often: Mask = np.bincount(entry[tiny], profile.rows.count[tiny], len(paced_s)) >= TINY_PER_SECOND * paced_s
    return tiny & is_often[entry]
