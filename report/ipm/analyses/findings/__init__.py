"""What is wrong with a job, where, and what to do about it."""

from collections.abc import Callable

from ipm.analyses.findings import communication, file_io, imbalance, machine
from ipm.analyses.findings.finding import Finding
from ipm.analyses.findings.unexplained import Diagnosis, RegionDiagnosis
from ipm.model.profile import Profile

Rule = Callable[[RegionDiagnosis], Finding | list[Finding] | None]

# Each rule, and the regions that it looks at. A rule explains only seconds that those before it left unexplained,
# so causes come before their symptoms.
_RULES: list[tuple[Rule, Callable[[Diagnosis], list[RegionDiagnosis]]]] = [
    (machine.slow_host, Diagnosis.whole_run),
    (file_io.serial_io, Diagnosis.long_regions),
    (imbalance.late_rank, Diagnosis.long_regions),
    (communication.tiny_messages, Diagnosis.regions_with_long_calls),
    (machine.starved, Diagnosis.whole_run),
    (imbalance.last_to_arrive, Diagnosis.regions_with_long_calls),
    (communication.latency_bound_reductions, Diagnosis.regions_with_long_calls),
    (imbalance.moving_imbalance, Diagnosis.regions_with_long_calls),
    (imbalance.late_sender, Diagnosis.regions_with_long_calls),
    (communication.bandwidth_bound, Diagnosis.regions_with_long_calls),
    (file_io.small_io, Diagnosis.regions_with_long_calls),
    (file_io.metadata, Diagnosis.regions_with_long_calls),
    (communication.polling, Diagnosis.regions_with_long_calls),
    (communication.setup_churn, Diagnosis.regions_with_long_calls),
    (machine.distorted, Diagnosis.whole_run),
]


def findings(profile: Profile, source_lines: bool = True) -> list[Finding]:
    """Most seconds first; none for a healthy job. Without `source_lines`, no binary is opened."""
    job = Diagnosis(profile, source_lines)
    found: list[Finding] = []
    for rule, regions in _RULES:
        for result in filter(None, map(rule, regions(job))):
            found += result if isinstance(result, list) else [result]
    return sorted(found, key=lambda finding: -finding.seconds)
