"""What the store keeps of one profile."""

from datetime import datetime, timezone

from ipm.analyses.findings import findings
from ipm.model.parts import USUAL_PARTS
from ipm.model.profile import Profile
from ipm.readers.job_totals import JobTotals
from ipm.workload.store import Record

YEAR_3000 = 32_503_680_000


def summary(totals: JobTotals) -> Record:
    job = totals.job
    start = datetime.fromtimestamp(job.start, timezone.utc) if 0 < job.start < YEAR_3000 else None
    return {
        "job_id": job.job_id,
        "application": job.name,
        "username": job.username,
        "allocation": job.allocation,
        "month": start and f"{start:%Y-%m}",
        "start": start,
        "ranks": job.ranks,
        "hosts": totals.hosts,
        "cores": totals.cores,
        "wall_s": job.wall_s,
        **_hours(totals.core_seconds),
        "partial": job.partial,
        "diagnosed": False,
        "command": job.command,
        "ipm_version": job.ipm_version,
        "calls": totals.calls,
    }


def _hours(core_seconds: dict[str, float]) -> Record:
    """The store's columns are fixed, so a part that has none counts in CALC."""
    hours = {f"{part}_hours": core_seconds[part] / 3600 for part in USUAL_PARTS}
    hours["calc_hours"] += sum(core_seconds[part] for part in core_seconds.keys() - {"wall", *USUAL_PARTS}) / 3600
    return hours | {"core_hours": core_seconds["wall"] / 3600}


def diagnosis(profile: Profile) -> Record:
    """The top finding. No binary is opened: at a centre they are other people's, and often long gone."""
    found = findings(profile, source_lines=False)
    if not found:
        return {"diagnosed": True}
    return {"diagnosed": True, "finding": found[0].title, "finding_text": found[0].text, "finding_s": found[0].seconds}
