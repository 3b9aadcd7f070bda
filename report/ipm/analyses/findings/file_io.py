"""Findings about file I/O."""

import numpy as np

from ipm.analyses.findings.delay import settled_delay
from ipm.analyses.findings.finding import Finding
from ipm.analyses.findings.unexplained import LEAST_WAIT_S, Claim, Scope
from ipm.base.text import counted, format_bytes, format_percent, format_seconds
from ipm.model.calls import Kind
from ipm.model.columns import Groups
from ipm.model.parts import IO
from ipm.model.profile import NONE

SERIAL_SHARE = 0.8
SMALL_BYTES, SMALL_COUNT = 4096, 1_000
METADATA_SHARE = 0.3


def serial_io(scope: Scope) -> Finding | None:
    ledger, profile = scope.ledger, scope.profile
    io_s = scope.by_task(ledger.io_s)
    task = int(io_s.argmax())
    excess_s = float(io_s[task] - io_s.mean())
    if io_s[task] <= SERIAL_SHARE * io_s.sum() or not (delay := settled_delay(scope, task, excess_s)):
        return None
    ledger.io_s[scope.times] = 0
    rank = int(profile.tasks.rank[task])
    its_io = ledger.claim(working=scope.rows & (ledger.task == task) & profile.rows_in_part(IO))
    problem = (
        f"Rank {rank} does {format_percent(io_s[task] / io_s.sum())} of the file I/O{scope.phrase} "
        f"({format_seconds(io_s[task])}, most in {ledger.call_and_site(its_io)}), "
        f"while the others wait in {ledger.call_and_site(delay.claim)}."
    )
    advice = f"Read or write {_files(scope, its_io)} from all ranks, or overlap the I/O with work."
    return ledger.finding("serial_io", scope.region, rank, delay.seconds, its_io, problem, advice)


def small_io(scope: Scope) -> Finding | None:
    ledger, profile, rows = scope.ledger, scope.profile, scope.profile.rows
    chosen = scope.rows & profile.rows_of_kind(Kind.READ, Kind.WRITE)
    if not ledger.is_worth(ledger.mean(ledger.working[chosen])):
        return None
    uses = Groups(rows.file[chosen], profile.rows_of_kind(Kind.WRITE)[chosen].astype(np.int8))
    count, moved = uses.sum(rows.count[chosen]), uses.sum(rows.bytes[chosen])
    chosen[chosen] = ((count > SMALL_COUNT) & (moved < SMALL_BYTES * count))[uses.index]
    claim = ledger.claim(working=chosen)
    if not ledger.is_worth(ledger.mean(claim.seconds)):
        return None
    calls = int(rows.count[chosen].sum())
    mean_size = format_bytes(rows.bytes[chosen].sum() / calls)
    problem = (
        f"The job makes {calls:,} small reads or writes{scope.phrase}, of {mean_size} on average. "
        f"They cost rank {ledger.busiest_rank(claim)} most, above all in {ledger.call_and_site(claim)}."
    )
    advice = f"Buffer {_files(scope, claim)} into pieces of 1 MiB or more, or use collective I/O."
    return scope.report("small_io", claim, problem, advice)


def metadata(scope: Scope) -> Finding | None:
    ledger, profile, rows = scope.ledger, scope.profile, scope.profile.rows
    chosen = scope.rows & profile.rows_of_kind(Kind.META)
    claim = ledger.claim(working=chosen)
    if not ledger.is_worth(ledger.mean(claim.seconds), LEAST_WAIT_S):
        return None
    share = claim.seconds.sum() / rows.seconds[scope.rows & profile.rows_in_part(IO)].sum()
    if share <= METADATA_SHARE:
        return None
    problem = (
        f"Opens, closes, seeks and syncs of {_files(scope, claim)} take {format_percent(share)} of the I/O time"
        f"{scope.phrase}. They cost rank {ledger.busiest_rank(claim)} most, above all in {ledger.call_and_site(claim)}."
    )
    return scope.report("metadata", claim, problem, "Keep files open, use fewer of them, and sync less often.")


def _files(scope: Scope, claim: Claim) -> str:
    """The file that holds most of a claim, and how many more there are."""
    file = scope.profile.rows.file
    seconds = np.bincount(file[file != NONE], claim.seconds[file != NONE])
    if not seconds.any():
        return "the files"
    others = int(np.count_nonzero(seconds)) - 1
    return scope.profile.paths[seconds.argmax()] + (f" and {counted(others, 'other file')}" if others else "")
