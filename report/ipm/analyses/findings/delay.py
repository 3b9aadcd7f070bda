"""Finds the time that other ranks spent waiting for one that had more to do."""

from dataclasses import dataclass

import numpy as np

from ipm.analyses.findings.unexplained import LEAST_WAIT_S, Claim, Ledger, Scope
from ipm.analyses.waits import waits
from ipm.model.calls import Kind
from ipm.model.columns import Floats, Groups, Mask
from ipm.model.parts import LBST, MPI
from ipm.model.profile import NONE


@dataclass
class Delay:
    claim: Claim
    early_s: Floats  # the part that each rank spent in MPI_Finalize
    seconds: float  # a mean over ranks

    def settle(self, ledger: Ledger) -> None:
        ledger.settle(self.claim)
        ledger.early_s -= self.early_s


def settled_delay(scope: Scope, task: int, excess_s: float) -> Delay | None:
    """None, and nothing settled, unless the others waited for half of the excess and that is worth a finding."""
    ledger = scope.ledger
    if not ledger.is_worth(excess_s, LEAST_WAIT_S):
        return None
    delay = delay_by(ledger, task, scope.region, excess_s)
    if delay.seconds < excess_s / 2 or not ledger.is_worth(delay.seconds, LEAST_WAIT_S):
        return None
    delay.settle(ledger)
    return delay


def delay_by(ledger: Ledger, task: int, region: int, excess_s: float) -> Delay:
    """Up to `excess_s` a rank of what the others spent in MPI and this rank did not.

    They often wait outside the region that holds the work, so the search widens to those around it.
    """
    profile = ledger.profile
    claim = ledger.claim()
    wanted = excess_s * ledger.ranks
    waited = _waited_longer(ledger, task)
    while region != NONE:
        offered = (waited - claim.waiting) * profile.inside(region)[profile.rows.region]
        claim.waiting += (taken := _at_most(offered, wanted))
        wanted -= taken.sum()
        region = profile.regions[region].parent
    early_s = _at_most(_beyond(ledger.early_s, np.arange(ledger.ranks) == task, ledger.ranks), wanted)
    wanted -= early_s.sum()
    # Waiting inside long transfers cannot be told from the rows, but the others' greater total shows it.
    blocking = profile.rows_in_part(MPI, LBST) & ~profile.rows_of_kind(Kind.POLL, Kind.CREATE)
    claim.working += _at_most(_beyond(ledger.working * blocking, ledger.task == task, ledger.ranks), wanted)
    return Delay(claim, early_s, ledger.mean(claim.seconds) + ledger.mean(early_s))


def _waited_longer(ledger: Ledger, task: int) -> Floats:
    """Judged site by site, since this rank may in turn wait for another elsewhere."""
    rows = ledger.profile.rows
    chosen = np.flatnonzero(ledger.waiting > 0)
    meeting = waits(ledger.profile).meeting[chosen]
    places = Groups(meeting, *(np.where(meeting < 0, key[chosen], -1) for key in (rows.region, rows.call, rows.site)))
    own = ledger.task[chosen] == task
    others_s, own_s = places.sum(ledger.waiting[chosen] * ~own), places.sum(ledger.waiting[chosen] * own)
    share = (1 - own_s * (ledger.ranks - 1) / np.maximum(others_s, 1e-12)).clip(0)
    longer = np.zeros(len(rows))
    longer[chosen] = ledger.waiting[chosen] * ~own * share[places.index]
    return longer


def _beyond(seconds: Floats, own: Mask, ranks: int) -> Floats:
    """The other ranks' seconds, scaled down to what they have more than this one."""
    others = seconds * ~own
    return _at_most(others, others.sum() - seconds[own].sum() * (ranks - 1))


def _at_most(seconds: Floats, most: float) -> Floats:
    total = float(seconds.sum())
    return seconds * (min(max(most, 0) / total, 1) if total > 0 else 0)
