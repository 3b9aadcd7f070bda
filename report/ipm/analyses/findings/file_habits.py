"""Findings about file calls that are too many for what they move."""

from collections.abc import Iterator

import numpy as np

from ipm.analyses.account.run import LEAST_WAIT_S, Scope
from ipm.analyses.file_families import families
from ipm.analyses.findings.advice import Topic, application_advice, fitting
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.base.text import counted, format_bytes, format_percent
from ipm.model.calls import Kind
from ipm.model.columns import Floats, Groups, Mask
from ipm.model.io_manners import BUFFERED, FORMATTED, POSITIONED, SEEKS, SYNCS, VIEWS, rows_that_are
from ipm.model.profile import NONE

SMALL_IO = FindingKind("small_io", "Small I/O", "files")
METADATA = FindingKind("metadata", "Metadata and syncs", "files")
SMALL_BYTES, SMALL_COUNT = 4096, 1_000
METADATA_SHARE, METADATA_COUNT = 0.3, 10  # of the I/O time; calls of one name for each rank that makes them


def small_rows(job: Diagnosis) -> Mask:
    """Reads or writes of a family of files that are many and small, and the seeks between them."""
    profile, rows = job.profile, job.profile.rows
    family = np.r_[families(profile).of_file, NONE][rows.file]
    chosen = profile.rows_of_kind(Kind.READ, Kind.WRITE) & ~rows_that_are(profile, FORMATTED)
    uses = Groups(family[chosen], profile.rows_of_kind(Kind.WRITE)[chosen].astype(np.int8))
    count, moved = uses.sum(rows.count[chosen]), uses.sum(rows.bytes[chosen])
    chosen[chosen] = ((count > SMALL_COUNT) & (moved < SMALL_BYTES * count))[uses.index]
    return chosen | (rows_that_are(profile, SEEKS) & np.isin(family, family[chosen]))


def metadata_rows(job: Diagnosis) -> Mask:
    """A file that is closed once, and slowly, is only writing its data."""
    profile, rows = job.profile, job.profile.rows
    chosen = profile.rows_of_kind(Kind.META) & ~rows_that_are(profile, VIEWS) & ~small_rows(job)
    calls = Groups(rows.rank[chosen], rows.call[chosen])
    chosen[chosen] = (calls.sum(rows.count[chosen]) >= METADATA_COUNT)[calls.index]
    return chosen


def small_io(job: Diagnosis, cost: Floats) -> Iterator[Finding]:
    return job.in_regions(cost, _small_io)


def _small_io(job: Diagnosis, region: Scope, cost: Floats) -> Finding | None:
    if not job.is_worth(job.mean(cost)):
        return None
    profile, rows, files = job.profile, job.profile.rows, file_names(job, cost)
    counts, seeks = rows.count * (cost > 0), rows_that_are(profile, SEEKS)
    calls = max(int(counts[~seeks].sum()), 1)
    problem = (
        f"The job makes {calls:,} small reads or writes{job.phrase(region.number)}, of "
        f"{format_bytes(rows.bytes[cost > 0].sum() / calls)} on average. {job.who_pays(cost)}"
    )
    kind, advice = SMALL_IO, f"Buffer {files} into pieces of 1 MiB or more."
    if counts[seeks | rows_that_are(profile, POSITIONED)].sum() > calls / 2:
        kind = kind._replace(title="Strided I/O")
        problem += f" Each goes to a place of its own in {files}, so the pieces are probably strided."
        advice = "Lay the file out so that each rank's data lie together, and move them in one call."
    elif counts[rows_that_are(profile, BUFFERED)].sum() > calls / 2:
        advice = f"The C library already gathers them, so the calls themselves cost: move whole arrays of {files}."
    advice = application_advice(job, Topic.OUTPUT) or fitting(job, Topic.PIECES, cost, advice)
    return job.finding_of(kind, region, cost, problem, advice)


def metadata(job: Diagnosis, cost: Floats) -> Iterator[Finding]:
    return job.in_regions(cost, _metadata)


def _metadata(job: Diagnosis, region: Scope, cost: Floats) -> Finding | None:
    if not job.is_worth(job.mean(cost), LEAST_WAIT_S):
        return None
    if (share := cost.sum() / job.books.io_cost[region.rows].sum()) <= METADATA_SHARE:
        return None
    rows, row = job.profile.rows, job.main_row(cost)
    problem = (
        f"Opens, closes, seeks and syncs of {file_names(job, cost)} take {format_percent(share)} of the I/O time"
        f"{job.phrase(region.number)}. {job.who_pays(cost)}"
    )
    same = (cost > 0) & (rows.call == rows.call[row])
    if rows_that_are(job.profile, SYNCS)[row]:
        advice = "Sync and flush less often."
    elif rows_that_are(job.profile, SEEKS)[row]:
        advice = "Read and write in the order of the file."
    elif rows.count[same].sum() > 2 * len(Groups(rows.rank[same], rows.file[same])):
        advice = "Keep files open."
    else:
        advice = "Put the data in fewer files."
    return job.finding_of(METADATA, region, cost, problem, application_advice(job, Topic.OUTPUT) or advice)


def file_names(job: Diagnosis, cost: Floats) -> str:
    """The family of files that holds most of a cost, and how many more files there are."""
    file, known = job.profile.rows.file, families(job.profile)
    seconds = np.bincount(file[file != NONE], cost[file != NONE], len(job.profile.paths))
    if not seconds.any():
        return "the files"
    family = int(np.bincount(known.of_file, seconds).argmax())
    others = int(np.count_nonzero(seconds[known.of_file != family]))
    return known.names[family] + (f" and {counted(others, 'other file')}" if others else "")
