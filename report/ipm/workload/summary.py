"""What the store keeps of one profile."""

from datetime import datetime, timezone

import numpy as np

from ipm.analyses.findings import findings
from ipm.analyses.trust import absences
from ipm.model.columns import Groups, Ints
from ipm.model.profile import SIZE_LOST, Profile
from ipm.workload.hours import hours
from ipm.workload.libraries import libraries
from ipm.workload.store import Record

YEAR_3000 = 32_503_680_000
# Call, size, count, bytes and seconds. The size is rounded down to a power of two. What is unknown is None.
CallSum = tuple[str, int | None, int | None, int | None, float]


def summary(profile: Profile) -> Record:
    job = profile.job
    start = datetime.fromtimestamp(job.start, timezone.utc) if 0 < job.start < YEAR_3000 else None
    return {
        "job_id": job.job_id,
        "application": job.name,
        "username": job.username,
        "allocation": job.allocation,
        "month": start and f"{start:%Y-%m}",
        "start": start,
        "ranks": job.ranks,
        "hosts": len(profile.hosts),
        "wall_s": job.wall_s,
        **hours(profile),
        **_memory(profile),
        "partition": job.partition or None,
        "step": job.step or None,
        "array_task": job.array_task or None,
        "mpi": " ".join(job.mpi_library.partition(",")[0].replace(" Version:", "").split()) or None,
        "libraries": libraries(profile),
        "partial": job.partial,
        "recorded_ranks": len(profile.tasks),
        "absent": " ".join(absences(job)) or None,
        "diagnosed": False,
        "command": job.command,
        "ipm_version": job.ipm_version,
        "calls": _calls(profile),
    }


def _memory(profile: Profile) -> Record:
    peaks = profile.tasks.memory_bytes[np.isfinite(profile.tasks.memory_bytes)]
    return {"memory_bytes": float(peaks.sum()), "rank_memory_bytes": float(peaks.max())} if len(peaks) else {}


def _calls(profile: Profile) -> list[CallSum]:
    rows = profile.rows
    bits = np.where((rows.folded >= SIZE_LOST) | rows.unfinished, -1, np.frexp(rows.size.clip(0, 2**62))[1])
    same = Groups(rows.call, bits)
    names = [profile.calls[call].name for call in rows.call[same.member].tolist()]
    sizes = [None if length < 0 else 1 << length >> 1 for length in bits[same.member].tolist()]
    counts, moved = (_exact_sums(same, column) for column in (rows.count, rows.bytes))
    return list(zip(names, sizes, counts, moved, same.sum(rows.seconds).tolist(), strict=True))


def _exact_sums(groups: Groups, column: Ints) -> list[int | None]:
    """None for a sum that 64 bits cannot hold."""
    roughly = np.bincount(groups.index, column, len(groups)).tolist()
    return [exact if rough < 2**63 else None for exact, rough in zip(groups.sum(column).tolist(), roughly, strict=True)]


def diagnosis(profile: Profile) -> Record:
    """The top finding. No binary is opened: at a centre they are other people's, and often long gone."""
    found = findings(profile, source_lines=False)
    if not found:
        return {"diagnosed": True}
    return {"diagnosed": True, "finding": found[0].title, "finding_text": found[0].text, "finding_s": found[0].seconds}
