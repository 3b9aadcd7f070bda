"""What the store keeps of one profile."""

from datetime import datetime, timezone
from typing import Any

import numpy as np

from ipm.analyses.findings import findings
from ipm.columns import Groups
from ipm.model import MAIN, Profile
from ipm.workload.store import Record

SIZE_LOST = 3  # the least Rows.folded whose size is unknown
YEAR_3000 = 32_503_680_000


def summary(profile: Profile) -> Record:
    job, times = profile.job, profile.times
    start = datetime.fromtimestamp(job.start, timezone.utc) if 0 < job.start < YEAR_3000 else None
    whole = times.region == MAIN
    cores = np.maximum(profile.tasks.omp_threads, 1)
    seconds = np.array([times.wall_s, times.calc_s, times.mpi_s, times.io_s, times.lbst_s])[:, whole]
    hours = (seconds * cores).sum(axis=1) / 3600
    if not np.isfinite(hours).all():
        raise ValueError("one of its times is no number")
    return {
        "job_id": job.job_id,
        "application": job.name,
        "username": job.username,
        "allocation": job.allocation,
        "month": start and f"{start:%Y-%m}",
        "start": start,
        "ranks": job.ranks,
        "hosts": len(profile.hosts),
        "cores": int(cores.sum()) + len(job.absent),
        "wall_s": job.wall_s,
        **dict(zip(("core_hours", "calc_hours", "mpi_hours", "io_hours", "lbst_hours"), hours.tolist(), strict=True)),
        "partial": job.partial,
        "diagnosed": False,
        "command": job.command,
        "ipm_version": job.ipm_version,
        "calls": calls_by_size(profile),
    }


def calls_by_size(profile: Profile) -> list[tuple[Any, ...]]:
    """(call, size, count, bytes, seconds), with sizes rounded down to a power of two, or None where unknown."""
    rows = profile.rows
    bits = np.where(rows.folded >= SIZE_LOST, -1, np.frexp(rows.size.clip(0, 2**62))[1])
    groups = Groups(rows.call * 128 + bits)
    calls = [profile.calls[call] for call in rows.call[groups.member].tolist()]
    sizes = [None if length < 0 else 1 << length >> 1 for length in bits[groups.member].tolist()]
    sums = (groups.sum(column).tolist() for column in (rows.count, rows.bytes, rows.seconds))
    return list(zip(calls, sizes, *sums, strict=True))


def diagnosis(profile: Profile) -> Record:
    """The top finding. No binary is opened: at a centre they are other people's, and often long gone."""
    found = findings(profile, source_lines=False)
    if not found:
        return {"diagnosed": True}
    return {"diagnosed": True, "finding": found[0].title, "finding_text": found[0].text, "finding_s": found[0].seconds}
