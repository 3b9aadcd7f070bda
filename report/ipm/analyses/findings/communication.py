"""Findings about the time in MPI that is no waiting. Each row belongs to one of them at most."""

import re
from collections.abc import Iterator

import numpy as np

from ipm.analyses.account.calls import moves_at_least
from ipm.analyses.account.chatter import LONGEST_TINY_S, TINY_BYTES, TINY_PER_SECOND, is_crowded, tiny_rows
from ipm.analyses.account.run import LEAST_WORK_S, WORTH_SHARE, Scope
from ipm.analyses.findings.advice import Topic, fitting
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.base.text import format_bytes, format_number, format_percent
from ipm.model.calls import Kind, Trait
from ipm.model.columns import Floats
from ipm.model.parts import CALC, IO
from ipm.model.profile import NONE

TINY_MESSAGES = FindingKind("tiny_messages", "Tiny messages", "messages")
LATENCY_BOUND_REDUCTIONS = FindingKind("latency_bound_reductions", "Latency-bound reductions", "calls")
BANDWIDTH_BOUND = FindingKind("bandwidth_bound", "Bandwidth-bound", "messages")
SETUP_CHURN = FindingKind("setup_churn", "Set-up churn", "calls")
REDUCTION_BYTES, REDUCTIONS_PER_SECOND = 64, 1_000
LARGE_BYTES = 64 * 1024
CREATIONS = 1_000
FEWEST_CALLS = 200  # per rank; a rate means nothing below it
_SCALAPACK = re.compile(r"p[sdcz](getrf|getf2|laswp|lapiv|swap|amax|potrf|gemm|trsm|geqrf)|C?[sdcz]ge(sd|rv|bs|br)2d")
_PIVOTING = re.compile(r"p[sdcz](getf2|laswp|lapiv|swap|amax)")


def tiny_messages(job: Diagnosis) -> Iterator[Finding]:
    return job.in_regions(job.books.moving * tiny_rows(job) + job.books.chatter, _tiny_messages)


def _tiny_messages(job: Diagnosis, region: Scope, cost: Floats) -> Finding | None:
    profile, rows, sent, times = job.profile, job.profile.rows, job.profile.sent, job.profile.times
    costs = cost > 0
    sends = job.mean(rows.count[costs & profile.rows_of_kind(Kind.SEND, Kind.SENDRECV, Kind.PUT, Kind.GET)])
    # Only the traffic knows the messages of persistent requests.
    in_traffic = job.mean(sent.count[region.inside[sent.region] & (sent.bytes <= TINY_BYTES * sent.count)])
    count = max(sends, in_traffic) + job.mean(rows.count[costs & profile.rows_with(Trait.BROADCAST)])
    paced_s, stalled_s = region.wall_s, 0.0
    # Where ranks lack CPUs, the scheduler stalls some calls. That must not hide what the others cost.
    if is_crowded(job):
        is_slow = (rows.seconds > LONGEST_TINY_S * rows.count) & ~profile.rows_in_part(IO)
        paced_s = job.mean(times.part_s[CALC][times.region == region.number])
        stalled_s = job.mean(rows.seconds[region.rows & is_slow])
    if count < max(TINY_PER_SECOND * paced_s, FEWEST_CALLS):
        return None
    if job.mean(cost) < max(WORTH_SHARE * (job.wall_s - stalled_s), LEAST_WORK_S):
        return None
    problem = (
        f"The average rank sends {format_number(count / region.wall_s)} tiny messages (at most 1 KiB) per second"
        f"{job.phrase(region.number)}. {job.who_pays(cost)}"
    )
    advice = _on_scalapack(job, cost) or fitting(job, Topic.MESSAGES, cost, "Pack them into fewer, larger messages.")
    return job.finding_of(TINY_MESSAGES, region, cost, problem, advice)


def _on_scalapack(job: Diagnosis, cost: Floats) -> str | None:
    by_site = np.bincount(job.profile.rows.site + 1, cost)[1:]
    sites = [site for site in np.argsort(-by_site) if by_site[site] > 0]
    routines = {site: job.source(int(site)).routines for site in sites}
    pivoting = {site: names for site in sites if (names := list(filter(_PIVOTING.fullmatch, routines[site])))}
    if pivoting and by_site[list(pivoting)].sum() > by_site.sum() / 3:
        names = list(dict.fromkeys(name for found in pivoting.values() for name in found))
        return (
            f"They come from ScaLAPACK's pivoting ({', '.join(names)}), which crosses process rows: "
            "use fewer process rows, or a larger block size NB."
        )
    if sites and any(map(_SCALAPACK.fullmatch, routines[sites[0]])):
        return "In ScaLAPACK, try fewer process rows or a larger block size NB."
    return None


def latency_bound_reductions(job: Diagnosis) -> Iterator[Finding]:
    profile = job.profile
    chosen = profile.rows_with(Trait.ALLREDUCE) | profile.rows_of_kind(Kind.BARRIER)
    return job.in_regions(job.books.moving * (chosen & ~moves_at_least(profile, REDUCTION_BYTES + 1)), _reductions)


def _reductions(job: Diagnosis, region: Scope, cost: Floats) -> Finding | None:
    count = job.mean(job.profile.rows.count[cost > 0])
    if count < max(REDUCTIONS_PER_SECOND * region.wall_s, FEWEST_CALLS) or not job.is_worth(job.mean(cost)):
        return None
    problem = (
        f"The average rank makes {format_number(count / region.wall_s)} small reductions or barriers per second"
        f"{job.phrase(region.number)}, so latency sets the pace. {job.who_pays(cost)}"
    )
    advice = "Fuse reductions into fewer calls or overlap them with work by MPI_Iallreduce; drop needless barriers."
    return job.finding_of(LATENCY_BOUND_REDUCTIONS, region, cost, problem, fitting(job, Topic.REDUCTIONS, cost, advice))


def bandwidth_bound(job: Diagnosis) -> Iterator[Finding]:
    copies_only = job.profile.rows.comm_size == 1
    return job.in_regions(job.books.moving * (moves_at_least(job.profile, LARGE_BYTES) & ~copies_only), _bandwidth)


def _bandwidth(job: Diagnosis, region: Scope, cost: Floats) -> Finding | None:
    if not job.is_worth(job.mean(cost), 0.005) or cost.sum() <= job.books.moving[region.rows].sum() / 2:
        return None
    moved = job.mean(
        job.profile.rows.bytes[region.rows & moves_at_least(job.profile, LARGE_BYTES) & ~job.profile.rows_in_part(IO)]
    )
    volume = f", {format_bytes(moved)} per rank" if moved else ""
    place = job.phrase(region.number)
    problem = f"Messages of 64 KiB or more take most of the MPI time{place}{volume}. {job.who_pays(cost)}"
    advice = fitting(job, Topic.MESSAGES, cost, "Send less, or overlap the transfers with work.")
    if (leaving := _share_leaving_hosts(region)) > 0.5:
        advice += f" {format_percent(leaving)} of the bytes leave their node: `ipm place` may find a better rank order."
    return job.finding_of(BANDWIDTH_BOUND, region, cost, problem, advice)


def _share_leaving_hosts(region: Scope) -> float:
    profile = region.profile
    sent = profile.sent.where(region.inside[profile.sent.region] & (profile.sent.dest >= 0))
    here, there = profile.host_of(sent.source), profile.host_of(sent.dest)
    return float(sent.bytes[(here != there) & (there != NONE)].sum() / max(sent.bytes.sum(), 1))


def setup_churn(job: Diagnosis) -> Iterator[Finding]:
    rows, chosen = job.profile.rows, job.profile.rows_of_kind(Kind.CREATE)
    # A few slow calls, such as those that make the communicators at the start, are no churn.
    chosen &= (np.bincount(rows.call, rows.count * chosen) > CREATIONS / 10 * job.ranks)[rows.call]
    return job.in_regions(job.books.moving * chosen, _churn)


def _churn(job: Diagnosis, region: Scope, cost: Floats) -> Finding | None:
    if not job.is_worth(job.mean(cost)):
        return None
    rows, rank = job.profile.rows, job.busiest_rank(cost)
    count = int(rows.count[(cost > 0) & (rows.rank == rank) & job.profile.rows_with(Trait.MAKES_HANDLE)].sum())
    if count <= CREATIONS:
        return None
    problem = (
        f"Rank {rank} creates {count:,} datatypes, groups or communicators{job.phrase(region.number)}; "
        f"most of that time is in {job.call_and_site(cost)}."
    )
    advice = fitting(job, Topic.MESSAGES, cost, "Create each once, and reuse it.")
    return job.finding_of(SETUP_CHURN, region, cost, problem, advice)
