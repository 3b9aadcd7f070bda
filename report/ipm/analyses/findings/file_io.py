"""Findings about file I/O."""

import numpy as np

from ipm.analyses.findings.delay import explained_delay
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.findings.unexplained import LEAST_WAIT_S, Cost, RegionDiagnosis
from ipm.base.text import counted, format_bytes, format_percent, format_seconds
from ipm.model.calls import Kind
from ipm.model.columns import Groups
from ipm.model.parts import IO
from ipm.model.profile import NONE

SERIAL_IO = FindingKind("serial_io", "Serial I/O", "files")
SMALL_IO = FindingKind("small_io", "Small I/O", "files")
METADATA = FindingKind("metadata", "Metadata and syncs", "files")
SERIAL_SHARE = 0.8
SMALL_BYTES, SMALL_COUNT = 4096, 1_000
METADATA_SHARE = 0.3


def serial_io(region: RegionDiagnosis) -> Finding | None:
    job, profile = region.job, region.profile
    io_s = region.by_task(job.io_s)
    task = int(io_s.argmax())
    excess_s = float(io_s[task] - io_s.mean())
    if io_s[task] <= SERIAL_SHARE * io_s.sum() or not (delay := explained_delay(region, task, excess_s)):
        return None
    job.io_s[region.times] = 0
    rank = int(profile.tasks.rank[task])
    its_io = job.unexplained(working=region.rows & (job.task == task) & profile.rows_in_part(IO))
    problem = (
        f"Rank {rank} does {format_percent(io_s[task] / io_s.sum())} of the file I/O{region.phrase} "
        f"({format_seconds(io_s[task])}, most in {job.call_and_site(its_io)}), "
        f"while the others wait in {job.call_and_site(delay.cost)}."
    )
    advice = f"Read or write {_files(region, its_io)} from all ranks, or overlap the I/O with work."
    return region.finding(SERIAL_IO, rank, delay.seconds, its_io, problem, advice)


def small_io(region: RegionDiagnosis) -> Finding | None:
    job, profile, rows = region.job, region.profile, region.profile.rows
    chosen = region.rows & profile.rows_of_kind(Kind.READ, Kind.WRITE)
    if not job.is_worth(job.mean(job.working[chosen])):
        return None
    uses = Groups(rows.file[chosen], profile.rows_of_kind(Kind.WRITE)[chosen].astype(np.int8))
    count, moved = uses.sum(rows.count[chosen]), uses.sum(rows.bytes[chosen])
    chosen[chosen] = ((count > SMALL_COUNT) & (moved < SMALL_BYTES * count))[uses.index]
    cost = job.unexplained(working=chosen)
    if not job.is_worth(cost.mean_s):
        return None
    calls = int(rows.count[chosen].sum())
    mean_size = format_bytes(rows.bytes[chosen].sum() / calls)
    problem = f"The job makes {calls:,} small reads or writes{region.phrase}, of {mean_size} on average."
    problem += f" {job.who_pays(cost)}"
    advice = f"Buffer {_files(region, cost)} into pieces of 1 MiB or more, or use collective I/O."
    return region.report(SMALL_IO, cost, problem, advice)


def metadata(region: RegionDiagnosis) -> Finding | None:
    job, profile, rows = region.job, region.profile, region.profile.rows
    chosen = region.rows & profile.rows_of_kind(Kind.META)
    cost = job.unexplained(working=chosen)
    if not job.is_worth(cost.mean_s, LEAST_WAIT_S):
        return None
    share = cost.seconds.sum() / rows.seconds[region.rows & profile.rows_in_part(IO)].sum()
    if share <= METADATA_SHARE:
        return None
    problem = (
        f"Opens, closes, seeks and syncs of {_files(region, cost)} take {format_percent(share)} of the I/O time"
        f"{region.phrase}. {job.who_pays(cost)}"
    )
    return region.report(METADATA, cost, problem, "Keep files open, use fewer of them, and sync less often.")


def _files(region: RegionDiagnosis, cost: Cost) -> str:
    """The file that holds most of a cost, and how many more there are."""
    file = region.profile.rows.file
    seconds = np.bincount(file[file != NONE], cost.seconds[file != NONE])
    if not seconds.any():
        return "the files"
    others = int(np.count_nonzero(seconds)) - 1
    return region.profile.paths[seconds.argmax()] + (f" and {counted(others, 'other file')}" if others else "")
