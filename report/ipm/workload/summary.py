"""What the store keeps of one profile."""

from datetime import datetime, timezone

from ipm.analyses.findings import findings
from ipm.model.profile import Profile
from ipm.readers.job_totals import Skim
from ipm.workload.store import HOURS, Record

YEAR_3000 = 32_503_680_000


def summary(skimmed: Skim) -> Record:
    job = skimmed.job
    start = datetime.fromtimestamp(job.start, timezone.utc) if 0 < job.start < YEAR_3000 else None
    return {
        "job_id": job.job_id,
        "application": job.name,
        "username": job.username,
        "allocation": job.allocation,
        "month": start and f"{start:%Y-%m}",
        "start": start,
        "ranks": job.ranks,
        "hosts": skimmed.hosts,
        "cores": skimmed.cores,
        "wall_s": job.wall_s,
        **{name: seconds / 3600 for name, seconds in zip(HOURS, skimmed.core_seconds, strict=True)},
        "partial": job.partial,
        "diagnosed": False,
        "command": job.command,
        "ipm_version": job.ipm_version,
        "calls": skimmed.calls,
    }


def diagnosis(profile: Profile) -> Record:
    """The top finding. No binary is opened: at a centre they are other people's, and often long gone."""
    found = findings(profile, source_lines=False)
    if not found:
        return {"diagnosed": True}
    return {"diagnosed": True, "finding": found[0].title, "finding_text": found[0].text, "finding_s": found[0].seconds}
