"""What is wrong with a job, where, and what to do about it."""

from collections.abc import Callable

from ipm.analyses.findings import communication, cores, file_io, imbalance, machine, memory, start, threads
from ipm.analyses.findings.finding import Finding
from ipm.analyses.findings.unexplained import Diagnosis, RegionDiagnosis
from ipm.model.profile import MAIN, Profile

Rule = Callable[[RegionDiagnosis], Finding | list[Finding] | None]
WHOLE_RUN, LONG_REGIONS, LONG_CALLS = "the whole run", "long regions", "regions whose calls take long"

# Each rule, and the regions that it looks at. A rule explains only seconds that those before it left unexplained,
# so causes come before their symptoms.
_RULES: list[tuple[Rule, str]] = [
    (cores.bound_together, WHOLE_RUN),
    (machine.slow_host, WHOLE_RUN),
    (file_io.serial_io, LONG_REGIONS),
    (imbalance.late_rank, LONG_REGIONS),
    (communication.tiny_messages, LONG_CALLS),
    (cores.too_many_threads, WHOLE_RUN),
    (machine.starved, WHOLE_RUN),
    (imbalance.last_to_arrive, LONG_CALLS),
    (communication.latency_bound_reductions, LONG_CALLS),
    (imbalance.moving_imbalance, LONG_CALLS),
    (imbalance.late_sender, LONG_CALLS),
    (communication.bandwidth_bound, LONG_CALLS),
    (file_io.small_io, LONG_CALLS),
    (file_io.metadata, LONG_CALLS),
    (communication.polling, LONG_CALLS),
    (communication.setup_churn, LONG_CALLS),
    (threads.idle_threads, LONG_REGIONS),
    (threads.idle_threads, WHOLE_RUN),
    (cores.idle_cores, WHOLE_RUN),
    (memory.memory_growth, WHOLE_RUN),
    (start.slow_start, WHOLE_RUN),
    (machine.distorted, WHOLE_RUN),
]


def findings(profile: Profile, source_lines: bool = True) -> list[Finding]:
    """Most seconds first; none for a healthy job. Without `source_lines`, no binary is opened."""
    job = Diagnosis(profile, source_lines)
    with_calls = [region for region in job.long_regions if region.has_long_calls]
    regions = {WHOLE_RUN: [RegionDiagnosis(job, MAIN)], LONG_REGIONS: job.long_regions, LONG_CALLS: with_calls}
    found: list[Finding] = []
    for rule, where in _RULES:
        for result in filter(None, map(rule, regions[where])):
            found += result if isinstance(result, list) else [result]
    return sorted(found, key=lambda finding: -finding.seconds)
