"""Findings about how the job uses MPI."""

import re

import numpy as np

from ipm.analyses.findings.finding import Finding
from ipm.analyses.findings.unexplained import LEAST_WORK_S, WORTH_SHARE, Claim, Scope
from ipm.analyses.payloads import PROC_NULL, carried, has_peer
from ipm.analyses.traffic import host_of_rank
from ipm.analyses.waits import row_waits
from ipm.base.text import format_bytes, format_number, format_percent
from ipm.model.calls import Kind, Trait
from ipm.model.columns import Mask
from ipm.model.parts import CALC, IO, MPI

TINY_BYTES, TINY_A_SECOND = 1024, 5_000
REDUCTION_BYTES, REDUCTIONS_A_SECOND = 64, 1_000
LARGE_BYTES = 64 * 1024
POLLS_A_MESSAGE = 100
CREATIONS = 1_000
FEWEST_CALLS = 200  # a rank; a rate means nothing below it
LONGEST_TINY_S = 1e-3  # a slower call waits for something other than the network
_SCALAPACK = re.compile(r"p[sdcz](getrf|getf2|laswp|lapiv|swap|amax|potrf|gemm|trsm|geqrf)|C?[sdcz]ge(sd|rv|bs|br)2d")
_PIVOTING = re.compile(r"p[sdcz](getf2|laswp|lapiv|swap|amax)")


def tiny_messages(scope: Scope) -> Finding | None:
    ledger, profile, rows, sent = scope.ledger, scope.profile, scope.profile.rows, scope.profile.sent
    broadcasts = profile.rows_with(Trait.BROADCAST) & (rows.comm_size != 1)
    tiny = scope.rows & (carried(profile).message_bytes <= TINY_BYTES) & _has_size(scope) & has_peer(profile)
    sends = tiny & (rows.peer != PROC_NULL) & profile.rows_of_kind(Kind.SEND, Kind.SENDRECV, Kind.PUT, Kind.GET)
    # Only the traffic knows the messages of persistent requests.
    in_traffic = sent.count[scope.regions[sent.region] & (sent.bytes <= TINY_BYTES * sent.count)]
    count = max(ledger.mean(rows.count[sends]), ledger.mean(in_traffic)) + ledger.mean(rows.count[tiny & broadcasts])
    is_quick = rows.seconds <= LONGEST_TINY_S * rows.count
    # Where ranks lack CPUs, the scheduler stalls some calls. That must not hide what the others cost.
    stalled_s = ledger.mean(rows.seconds[scope.rows & ~is_quick & ~profile.rows_in_part(IO)]) * ledger.is_crowded
    times = profile.times
    paced_s = ledger.mean(times.part_s[CALC][times.region == scope.region]) if ledger.is_crowded else scope.wall_s
    if count < max(TINY_A_SECOND * paced_s, FEWEST_CALLS):
        return None
    involved = broadcasts | sends | profile.rows_of_kind(Kind.SENDRECV, Kind.RECEIVE, Kind.POST, Kind.WAIT)
    chosen = tiny & involved & is_quick
    claim = ledger.claim(chosen, chosen)
    if ledger.mean(claim.seconds) < max(WORTH_SHARE * (ledger.wall_s - stalled_s), LEAST_WORK_S):
        return None
    problem = (
        f"A rank sends {format_number(count / scope.wall_s)} tiny messages (at most 1 KiB) a second{scope.phrase}. "
        f"They cost rank {ledger.busiest_rank(claim)} most, above all in {ledger.call_and_site(claim)}."
    )
    return scope.report("tiny_messages", claim, problem, _advice_on_tiny(scope, claim))


def _has_size(scope: Scope) -> Mask:
    """Rows that lost their size have 0 there, and may hold messages of any size."""
    rows = scope.profile.rows
    return rows.bytes <= TINY_BYTES * rows.count


def _advice_on_tiny(scope: Scope, claim: Claim) -> str:
    by_site = np.bincount(scope.profile.rows.site + 1, claim.seconds)[1:]
    sites = [site for site in np.argsort(-by_site) if by_site[site] > 0]
    routines = {site: scope.ledger.source(int(site)).routines for site in sites}
    pivoting = {site: names for site in sites if (names := list(filter(_PIVOTING.fullmatch, routines[site])))}
    if pivoting and by_site[list(pivoting)].sum() > by_site.sum() / 3:
        names = list(dict.fromkeys(name for found in pivoting.values() for name in found))
        return (
            f"They come from ScaLAPACK's pivoting ({', '.join(names)}), which crosses process rows: "
            "use fewer process rows, or a larger block size NB."
        )
    if sites and any(map(_SCALAPACK.fullmatch, routines[sites[0]])):
        return "In ScaLAPACK, try fewer process rows or a larger block size NB."
    return "Pack them into fewer, larger messages."


def latency_bound_reductions(scope: Scope) -> Finding | None:
    ledger, rows = scope.ledger, scope.profile.rows
    chosen = scope.rows & (scope.profile.rows_with(Trait.ALLREDUCE) | scope.profile.rows_of_kind(Kind.BARRIER))
    chosen &= rows.bytes <= REDUCTION_BYTES * rows.count
    count = ledger.mean(rows.count[chosen])
    if count < max(REDUCTIONS_A_SECOND * scope.wall_s, FEWEST_CALLS):
        return None
    claim = ledger.claim(working=chosen)
    mostly_waiting = row_waits(scope.profile)[chosen].sum() >= rows.seconds[chosen].sum() / 2
    if mostly_waiting or not ledger.is_worth(ledger.mean(claim.seconds)):
        return None
    problem = (
        f"A rank makes {format_number(count / scope.wall_s)} small reductions or barriers a second{scope.phrase}, "
        f"so latency sets the pace. They cost rank {ledger.busiest_rank(claim)} most, above all in "
        f"{ledger.call_and_site(claim)}."
    )
    advice = "Fuse reductions into fewer calls or overlap them with work by MPI_Iallreduce; drop needless barriers."
    return scope.report("latency_bound_reductions", claim, problem, advice)


def bandwidth_bound(scope: Scope) -> Finding | None:
    ledger, profile, rows = scope.ledger, scope.profile, scope.profile.rows
    in_mpi = scope.rows & profile.rows_in_part(MPI)
    is_large = (carried(profile).message_bytes >= LARGE_BYTES) | (rows.bytes >= LARGE_BYTES * rows.count)
    is_large &= rows.comm_size != 1  # such a collective only copies
    claim = ledger.claim(working=in_mpi & is_large)
    stake_s = ledger.mean(claim.seconds)
    if not ledger.is_worth(stake_s, 0.005) or stake_s <= ledger.mean(ledger.working[in_mpi]) / 2:
        return None
    moved = ledger.mean(rows.bytes[in_mpi & is_large])
    problem = (
        f"Messages of 64 KiB or more take most of the MPI time{scope.phrase}"
        f"{f', {format_bytes(moved)} a rank' if moved else ''}. "
        f"They cost rank {ledger.busiest_rank(claim)} most, above all in {ledger.call_and_site(claim)}."
    )
    advice = "Send less, or overlap the transfers with work."
    if (leaving := _share_leaving_hosts(scope)) > 0.5:
        advice += f" {format_percent(leaving)} of the bytes leave their node: `ipm place` may find a better rank order."
    return scope.report("bandwidth_bound", claim, problem, advice)


def _share_leaving_hosts(scope: Scope) -> float:
    profile = scope.profile
    sent = profile.sent.where(scope.regions[profile.sent.region] & (profile.sent.dest >= 0))
    host = host_of_rank(profile)
    return float(sent.bytes[host[sent.source] != host[sent.dest]].sum() / max(sent.bytes.sum(), 1))


def polling(scope: Scope) -> Finding | None:
    ledger, profile, rows = scope.ledger, scope.profile, scope.profile.rows
    polls = scope.rows & profile.rows_of_kind(Kind.POLL)
    claim = ledger.claim(polls, polls)
    if not ledger.is_worth(ledger.mean(claim.seconds)):
        return None
    kinds = (Kind.SEND, Kind.SENDRECV, Kind.RECEIVE, Kind.POST, Kind.COLLECTIVE)
    rank = ledger.busiest_rank(claim)
    own = rows.rank == rank
    messages = rows.count[own & scope.rows & profile.rows_of_kind(*kinds)].sum()
    each = rows.count[own & polls].sum() / max(messages or rows.count[own & profile.rows_of_kind(*kinds)].sum(), 1)
    if each <= POLLS_A_MESSAGE:
        return None
    problem = (
        f"Rank {rank} polls {format_number(each)} times a message{scope.phrase}, in {ledger.call_and_site(claim)}."
    )
    advice = "Wait instead of polling, or work between polls; then see which rank sends late."
    return scope.report("polling", claim, problem, advice)


def setup_churn(scope: Scope) -> Finding | None:
    ledger, profile, rows = scope.ledger, scope.profile, scope.profile.rows
    chosen = scope.rows & profile.rows_of_kind(Kind.CREATE)
    # A few slow calls, such as those that make the communicators at the start, are no churn.
    chosen &= np.bincount(rows.call, rows.count * chosen)[rows.call] > CREATIONS / 10 * ledger.ranks
    claim = ledger.claim(chosen, chosen)
    if not ledger.is_worth(ledger.mean(claim.seconds)):
        return None
    rank = ledger.busiest_rank(claim)
    count = int(rows.count[chosen & (rows.rank == rank) & profile.rows_with(Trait.MAKES_HANDLE)].sum())
    if count <= CREATIONS:
        return None
    problem = (
        f"Rank {rank} creates {count:,} datatypes, groups or communicators{scope.phrase}; "
        f"most of that time is in {ledger.call_and_site(claim)}."
    )
    return scope.report("setup_churn", claim, problem, "Create each once, and reuse it.")
