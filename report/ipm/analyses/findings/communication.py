"""Findings about how the job uses MPI."""

import re

import numpy as np

from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.findings.unexplained import LEAST_WORK_S, WORTH_SHARE, Cost, RegionDiagnosis
from ipm.analyses.payloads import PROC_NULL, has_peer, payloads
from ipm.analyses.waits import row_waits
from ipm.base.text import format_bytes, format_number, format_percent
from ipm.model.calls import Kind, Trait
from ipm.model.columns import Mask
from ipm.model.parts import CALC, IO, MPI
from ipm.model.profile import NONE

TINY_MESSAGES = FindingKind("tiny_messages", "Tiny messages", "messages")
LATENCY_BOUND_REDUCTIONS = FindingKind("latency_bound_reductions", "Latency-bound reductions", "calls")
BANDWIDTH_BOUND = FindingKind("bandwidth_bound", "Bandwidth-bound", "messages")
POLLING = FindingKind("polling", "Polling", "calls")
SETUP_CHURN = FindingKind("setup_churn", "Set-up churn", "calls")
TINY_BYTES, TINY_PER_SECOND = 1024, 5_000
REDUCTION_BYTES, REDUCTIONS_PER_SECOND = 64, 1_000
LARGE_BYTES = 64 * 1024
POLLS_PER_MESSAGE = 100
CREATIONS = 1_000
FEWEST_CALLS = 200  # per rank; a rate means nothing below it
LONGEST_TINY_S = 1e-3  # a slower call waits for something other than the network
_SCALAPACK = re.compile(r"p[sdcz](getrf|getf2|laswp|lapiv|swap|amax|potrf|gemm|trsm|geqrf)|C?[sdcz]ge(sd|rv|bs|br)2d")
_PIVOTING = re.compile(r"p[sdcz](getf2|laswp|lapiv|swap|amax)")


def tiny_messages(region: RegionDiagnosis) -> Finding | None:
    job, profile, rows, sent = region.job, region.profile, region.profile.rows, region.profile.sent
    broadcasts = profile.rows_with(Trait.BROADCAST) & (rows.comm_size != 1)
    tiny = region.rows & (payloads(profile).message_bytes <= TINY_BYTES) & _has_size(region) & has_peer(profile)
    sends = tiny & (rows.peer != PROC_NULL) & profile.rows_of_kind(Kind.SEND, Kind.SENDRECV, Kind.PUT, Kind.GET)
    # Only the traffic knows the messages of persistent requests.
    in_traffic = sent.count[region.inside[sent.region] & (sent.bytes <= TINY_BYTES * sent.count)]
    count = max(job.mean(rows.count[sends]), job.mean(in_traffic)) + job.mean(rows.count[tiny & broadcasts])
    is_quick = rows.seconds <= LONGEST_TINY_S * rows.count
    # Where ranks lack CPUs, the scheduler stalls some calls. That must not hide what the others cost.
    stalled_s = job.mean(rows.seconds[region.rows & ~is_quick & ~profile.rows_in_part(IO)]) if job.is_crowded else 0
    times = profile.times
    paced_s = job.mean(times.part_s[CALC][times.region == region.number]) if job.is_crowded else region.wall_s
    if count < max(TINY_PER_SECOND * paced_s, FEWEST_CALLS):
        return None
    involved = broadcasts | sends | profile.rows_of_kind(Kind.SENDRECV, Kind.RECEIVE, Kind.POST, Kind.WAIT)
    chosen = tiny & involved & is_quick
    cost = job.unexplained(chosen, chosen)
    if cost.mean_s < max(WORTH_SHARE * (job.wall_s - stalled_s), LEAST_WORK_S):
        return None
    problem = (
        f"The average rank sends {format_number(count / region.wall_s)} tiny messages (at most 1 KiB) per second"
        f"{region.phrase}. {job.who_pays(cost)}"
    )
    return region.report(TINY_MESSAGES, cost, problem, _advice_on_tiny(region, cost))


def _has_size(region: RegionDiagnosis) -> Mask:
    """Rows that lost their size have 0 there, and may hold messages of any size."""
    rows = region.profile.rows
    return rows.bytes <= TINY_BYTES * rows.count


def _advice_on_tiny(region: RegionDiagnosis, cost: Cost) -> str:
    by_site = np.bincount(region.profile.rows.site + 1, cost.seconds)[1:]
    sites = [site for site in np.argsort(-by_site) if by_site[site] > 0]
    routines = {site: region.job.source(int(site)).routines for site in sites}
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


def latency_bound_reductions(region: RegionDiagnosis) -> Finding | None:
    job, rows = region.job, region.profile.rows
    chosen = region.rows & (region.profile.rows_with(Trait.ALLREDUCE) | region.profile.rows_of_kind(Kind.BARRIER))
    chosen &= rows.bytes <= REDUCTION_BYTES * rows.count
    count = job.mean(rows.count[chosen])
    if count < max(REDUCTIONS_PER_SECOND * region.wall_s, FEWEST_CALLS):
        return None
    cost = job.unexplained(working=chosen)
    mostly_waiting = row_waits(region.profile)[chosen].sum() >= rows.seconds[chosen].sum() / 2
    if mostly_waiting or not job.is_worth(cost.mean_s):
        return None
    problem = (
        f"The average rank makes {format_number(count / region.wall_s)} small reductions or barriers per second"
        f"{region.phrase}, so latency sets the pace. {job.who_pays(cost)}"
    )
    advice = "Fuse reductions into fewer calls or overlap them with work by MPI_Iallreduce; drop needless barriers."
    return region.report(LATENCY_BOUND_REDUCTIONS, cost, problem, advice)


def bandwidth_bound(region: RegionDiagnosis) -> Finding | None:
    job, profile, rows = region.job, region.profile, region.profile.rows
    in_mpi = region.rows & profile.rows_in_part(MPI)
    is_large = (payloads(profile).message_bytes >= LARGE_BYTES) | (rows.bytes >= LARGE_BYTES * rows.count)
    is_large &= rows.comm_size != 1  # such a collective only copies
    cost = job.unexplained(working=in_mpi & is_large)
    stake_s = cost.mean_s
    if not job.is_worth(stake_s, 0.005) or stake_s <= job.mean(job.working[in_mpi]) / 2:
        return None
    moved = job.mean(rows.bytes[in_mpi & is_large])
    volume = f", {format_bytes(moved)} per rank" if moved else ""
    problem = f"Messages of 64 KiB or more take most of the MPI time{region.phrase}{volume}. {job.who_pays(cost)}"
    advice = "Send less, or overlap the transfers with work."
    if (leaving := _share_leaving_hosts(region)) > 0.5:
        advice += f" {format_percent(leaving)} of the bytes leave their node: `ipm place` may find a better rank order."
    return region.report(BANDWIDTH_BOUND, cost, problem, advice)


def _share_leaving_hosts(region: RegionDiagnosis) -> float:
    profile = region.profile
    sent = profile.sent.where(region.inside[profile.sent.region] & (profile.sent.dest >= 0))
    here, there = profile.host_of(sent.source), profile.host_of(sent.dest)
    return float(sent.bytes[(here != there) & (there != NONE)].sum() / max(sent.bytes.sum(), 1))


def polling(region: RegionDiagnosis) -> Finding | None:
    job, profile, rows = region.job, region.profile, region.profile.rows
    polls = region.rows & profile.rows_of_kind(Kind.POLL)
    cost = job.unexplained(polls, polls)
    if not job.is_worth(cost.mean_s):
        return None
    kinds = (Kind.SEND, Kind.SENDRECV, Kind.RECEIVE, Kind.POST, Kind.COLLECTIVE)
    rank = job.busiest_rank(cost)
    own = rows.rank == rank
    messages = rows.count[own & region.rows & profile.rows_of_kind(*kinds)].sum()
    each = rows.count[own & polls].sum() / max(messages or rows.count[own & profile.rows_of_kind(*kinds)].sum(), 1)
    if each <= POLLS_PER_MESSAGE:
        return None
    problem = f"Rank {rank} polls {format_number(each)} times per message{region.phrase}, in {job.call_and_site(cost)}."
    advice = "Wait instead of polling, or work between polls; then see which rank sends late."
    return region.report(POLLING, cost, problem, advice)


def setup_churn(region: RegionDiagnosis) -> Finding | None:
    job, profile, rows = region.job, region.profile, region.profile.rows
    chosen = region.rows & profile.rows_of_kind(Kind.CREATE)
    # A few slow calls, such as those that make the communicators at the start, are no churn.
    chosen &= np.bincount(rows.call, np.where(chosen, rows.count, 0))[rows.call] > CREATIONS / 10 * job.ranks
    cost = job.unexplained(chosen, chosen)
    if not job.is_worth(cost.mean_s):
        return None
    rank = job.busiest_rank(cost)
    count = int(rows.count[chosen & (rows.rank == rank) & profile.rows_with(Trait.MAKES_HANDLE)].sum())
    if count <= CREATIONS:
        return None
    problem = (
        f"Rank {rank} creates {count:,} datatypes, groups or communicators{region.phrase}; "
        f"most of that time is in {job.call_and_site(cost)}."
    )
    return region.report(SETUP_CHURN, cost, problem, "Create each once, and reuse it.")
