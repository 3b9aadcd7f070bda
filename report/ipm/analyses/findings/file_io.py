"""Shares out the time of file I/O, with its formatting, among the findings about it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ipm.analyses.account.calls import moves_at_least
from ipm.analyses.account.delays import Delay, Reason
from ipm.analyses.account.run import LEAST_WAIT_S, Scope
from ipm.analyses.findings.advice import Topic, application_advice, fitting
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.extra_work import formatting_place
from ipm.analyses.findings.file_habits import file_names, metadata, metadata_rows, small_io, small_rows
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.findings.late import LATE_RANK, against_the_mean, finding_of_delay, how_they_wait, latest
from ipm.base.text import format_bytes, format_percent, format_seconds, named_ranks
from ipm.model.calls import Kind, Trait
from ipm.model.columns import Floats, Mask
from ipm.model.io_manners import BUFFERED, COLLECTIVE, FLUSHES, rows_that_are

SERIAL_IO = FindingKind("serial_io", "Serial I/O", "files")
FORMATTING = FindingKind("formatting", "Formatting text", "functions")
IO_BOUND = FindingKind("io_bound", "Bound by I/O", "files")
SERIAL_SHARE, SERIAL_RANKS = 0.8, 0.25  # so much of the I/O on one rank, or on so few of them
BOUND_SHARE = 0.3  # of the wall time
BULK_BYTES = 64 * 1024


@dataclass
class _Unshared:
    """The first two are by row, and the others by entry."""

    io: Floats
    formatted: Floats
    formatting: Floats
    libraries: Floats

    def remove(self, region: Scope, tasks: Mask | bool = True) -> None:
        """Of all ranks, or of some."""
        run, tasks = region.run, np.broadcast_to(tasks, region.run.ranks)
        for column in (self.io, self.formatted):
            column *= 1 - region.rows * tasks[run.task]
        for column in (self.formatting, self.libraries):
            column *= 1 - region.entries * tasks[run.task_of_entry]


def file_io(job: Diagnosis) -> Iterator[Finding]:
    books = job.books
    left = _Unshared(
        books.io_cost.copy(),
        books.formatting.copy(),
        books.formatting_by_entry.copy(),
        books.io_library_by_entry.copy(),
    )
    if not job.is_worth(sum(job.mean(it) for it in vars(left).values()) * job.ranks):
        return
    delays = [delay for delay in books.delays if delay.reason == Reason.FILE_IO]
    serial, uneven = [it for it in delays if _is_serial(it)], [it for it in delays if not _is_serial(it)]
    # The buffered calls of a rank that writes for all are a part of that output.
    is_writer = np.any([np.zeros(job.ranks, np.bool_), *map(latest, serial)], axis=0)
    small = small_rows(job) & ~(is_writer[job.task] & rows_that_are(job.profile, BUFFERED))
    habits = metadata_rows(job) & ~(is_writer[job.task] & rows_that_are(job.profile, FLUSHES))
    for rule, rows in ((small_io, small), (metadata, habits)):
        for finding in rule(job, left.io * rows):
            left.io[rows & job.profile.rows_inside(finding.region)] = 0
            yield finding
    for delay in serial:
        yield _serial_io(job, delay, left)
    yield from (_in_turns(job, delay) for delay in books.delays if delay.reason == Reason.IO_IN_TURNS)
    for region in job.long_regions:
        inside = [delay for delay in uneven if region.inside[delay.region]]
        if found := _in_bulk(job, region, left, sum(delay.seconds for delay in inside)):
            left.remove(region)
            uneven = [delay for delay in uneven if delay not in inside]
            yield from found
    for delay in uneven:
        yield _late_by_io(job, delay)


def _is_serial(delay: Delay) -> bool:
    late, ranks = latest(delay), np.count_nonzero(~np.isnan(delay.spent_s))
    is_few = late.sum() <= max(SERIAL_RANKS * ranks, 1)
    return bool(is_few and delay.spent_s[late].sum() > SERIAL_SHARE * np.nansum(delay.spent_s))


def _serial_io(job: Diagnosis, delay: Delay, left: _Unshared) -> Finding:
    profile, region, late = job.profile, Scope(job, delay.region), latest(delay)
    cost = (job.books.io + job.books.formatting) * (region.rows & late[job.task])
    spent_s, files = float(delay.spent_s[late].sum()), file_names(job, cost)
    in_calc_s = spent_s - float(cost.sum())
    parts = [f"most in {job.call_and_site(cost)}"] if cost.any() else []
    if in_calc_s > spent_s / 4:
        parts = [
            f"{format_seconds(in_calc_s)} of it to prepare the data{_in_routine(job)}",
            *(f"the rest {it}" for it in parts),
        ]
    problem = (
        f"{named_ranks(profile.tasks.rank[late].tolist()).capitalize()} {'does' if late.sum() == 1 else 'do'} "
        f"{format_percent(spent_s / np.nansum(delay.spent_s))} of the file I/O{job.phrase(delay.region)} "
        f"({', '.join([format_seconds(spent_s), *parts])}), while {how_they_wait(job, delay)}."
    )
    seconds, advice = delay.seconds, application_advice(job, Topic.OUTPUT)
    is_bulk = moves_at_least(profile, BULK_BYTES) | (profile.rows_of_kind(Kind.META) & ~rows_that_are(profile, FLUSHES))
    if not advice and cost[is_bulk].sum() > spent_s / 2:
        advice = f"Read or write {files} from all ranks, or overlap the I/O with work."
    else:
        # Less output spares the writers' time too, where shared output would only spread it.
        advice = advice or f"{_verb(job, cost).capitalize()} {files} less often, or as binary data in large pieces."
        seconds += job.mean(((left.io + left.formatted) * region.rows)[late[job.task]])
        seconds += job.mean(region.by_task(left.formatting + left.libraries)[late])
    left.remove(region, late)
    rank = job.rank(delay.task)
    return job.finding(SERIAL_IO, problem, advice, seconds=seconds, rank=rank, region=delay.region, cost=cost)


def _in_turns(job: Diagnosis, delay: Delay) -> Finding:
    cost = job.books.io * Scope(job, delay.region).rows
    problem = (
        f"The ranks seem to do their file I/O one after another{job.phrase(delay.region)}: each takes about "
        f"{format_seconds(delay.spent_s.mean())}, most in {job.call_and_site(cost)}, and waits for as long as the "
        f"others take, in {job.call_and_site(delay.waited)}."
    )
    advice = f"Let all ranks {_verb(job, cost)} {file_names(job, cost)} at once, if the file system can take that."
    rank = job.rank(delay.task)
    return job.finding(SERIAL_IO, problem, advice, seconds=delay.seconds, rank=rank, region=delay.region, cost=cost)


def _late_by_io(job: Diagnosis, delay: Delay) -> Finding:
    rank, cost = job.rank(delay.task), job.books.io * (Scope(job, delay.region).rows & (job.task == delay.task))
    problem = (
        f"Rank {rank} is late{job.phrase(delay.region)}: its file I/O takes {against_the_mean(delay)}, "
        f"and {how_they_wait(job, delay)}."
    )
    advice = f"Share the data of {file_names(job, cost)} evenly among the ranks, or see why that rank's are slow."
    return finding_of_delay(job, LATE_RANK._replace(evidence="files"), delay, problem, advice)


def _in_bulk(job: Diagnosis, region: Scope, left: _Unshared, waiting_s: float) -> list[Finding]:
    """Where formatting is most of it, the I/O is of that text. The larger part gets the waiting for uneven I/O."""
    text_s = region.by_task(left.formatting) + job.by_task(left.formatted * region.rows)
    cost = left.io * region.rows
    data_s = region.by_task(left.libraries) + job.by_task(cost)
    if text_s.sum() >= data_s.sum():
        text_s, data_s = text_s + data_s + waiting_s, 0 * data_s
    else:
        data_s += waiting_s
    found = []
    if job.is_worth(job.mean(text_s), LEAST_WAIT_S):
        found.append(_formatting(job, region, left, text_s))
    if cost.any() and job.mean(data_s) >= max(BOUND_SHARE * job.wall_s, LEAST_WAIT_S):
        found.append(_io_bound(job, region, cost, data_s))
    return found


def _formatting(job: Diagnosis, region: Scope, left: _Unshared, spent_s: Floats) -> Finding:
    in_calls, in_calc_s = left.formatted * region.rows, job.mean(region.by_task(left.formatting))
    sizes = job.profile.rows.bytes.astype(np.float64) * region.rows
    moved = max((sizes * job.profile.rows_of_kind(kind) for kind in (Kind.WRITE, Kind.READ)), key=np.sum)
    cost = in_calls if job.mean(in_calls) > in_calc_s else moved
    place = job.call_and_site(cost) if cost is in_calls else formatting_place(job, region.number)
    rank = job.rank(spent_s.argmax())
    problem = (
        f"Formatting numbers as text takes {format_seconds(in_calc_s + job.mean(in_calls))} per rank"
        f"{job.phrase(region.number)}, and most on rank {rank}"
        + (f", in {place}." if place else ".")
        + (f" The text is that of {file_names(job, cost)}." if cost.any() else "")
    )
    advice = application_advice(job, Topic.TEXT) or f"{_verb(job, cost).capitalize()} binary data, or less of them."
    return job.finding(
        FORMATTING, problem, advice, seconds=job.mean(spent_s), rank=rank, region=region.number, cost=cost
    )


def _io_bound(job: Diagnosis, region: Scope, cost: Floats, spent_s: Floats) -> Finding:
    profile, verb, rank = job.profile, _verb(job, cost), job.rank(spent_s.argmax())
    moved = int(profile.rows.bytes[cost > 0].sum())
    problem = (
        f"File I/O takes {format_percent(job.mean(spent_s) / job.wall_s)} of the run{job.phrase(region.number)}: "
        f"{format_bytes(moved)} of {file_names(job, cost)}, at {format_bytes(moved / job.by_task(cost).max())}/s "
        f"for the whole job. Rank {rank} spends most on it, and the longest call is {job.call_and_site(cost)}."
    )
    if (in_calc_s := job.mean(spent_s) - job.mean(cost)) > job.mean(spent_s) / 4:
        problem += f" Preparing the data{_in_routine(job)} takes {format_seconds(in_calc_s)} of that time."
    advice = f"{verb.capitalize()} less or less often, overlap it with work, or use a faster file system."
    is_collective = cost[rows_that_are(profile, COLLECTIVE)].sum() > cost.sum() / 2
    if is_collective and (region.rows & profile.rows_with(Trait.MAKES_HANDLE)).any():
        advice += " Collective calls are also slow where the ranks' pieces are strided. "
        advice += fitting(job, Topic.PIECES, cost, "Lay the file out so that each rank's data lie together.")
    advice = application_advice(job, Topic.OUTPUT) or advice
    return job.finding(IO_BOUND, problem, advice, seconds=job.mean(spent_s), rank=rank, region=region.number, cost=cost)


def _in_routine(job: Diagnosis) -> str:
    return f" in {job.books.output_routine}" if job.books.output_routine else ""


def _verb(job: Diagnosis, cost: Floats) -> str:
    return "read" if cost[job.profile.rows_of_kind(Kind.READ)].sum() > cost.sum() / 2 else "write"
