"""What is wrong with a job, where, and what to do about it."""

from collections.abc import Callable, Iterator

from ipm.analyses.findings import communication, cores, file_io, late, machine, memory, sleep, start, threads, waiting
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding
from ipm.analyses.findings.hung import DEADLOCK, with_hang
from ipm.analyses.findings.overall import overall
from ipm.model.profile import Profile

# Each reads its own share of the account and changes nothing, so their order is of no account.
RULES: list[Callable[[Diagnosis], Iterator[Finding]]] = [
    communication.bandwidth_bound,
    communication.latency_bound_reductions,
    communication.setup_churn,
    communication.tiny_messages,
    cores.idle_cores,
    cores.shared_cores,
    file_io.file_io,
    late.late_ranks,
    late.slow_hosts,
    machine.distorted,
    machine.starved,
    memory.memory_growth,
    sleep.sleeping,
    start.slow_start,
    threads.idle_threads,
    waiting.polling,
    waiting.untraced_waiting,
]


def findings(profile: Profile, source_lines: bool = True) -> list[Finding]:
    """A deadlock first, then most seconds; none for a healthy job. Without `source_lines`, no binary is opened."""
    job = Diagnosis(profile, source_lines)
    found = [finding for rule in RULES for finding in rule(job)]
    found = with_hang(profile, [*found, *overall(job, found)], source_lines)
    return sorted(found, key=lambda finding: (finding.kind != DEADLOCK.name, -finding.seconds, finding.kind))
