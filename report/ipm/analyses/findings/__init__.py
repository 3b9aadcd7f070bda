"""What is wrong with a job, where, and what to do about it."""

from ipm.analyses.findings.finding import Finding
from ipm.model import Profile

__all__ = ["Finding", "findings"]


def findings(profile: Profile, source_lines: bool = True) -> list[Finding]:
    """Most seconds first; none for a healthy job. Without `source_lines`, no binary is opened."""
    return []
