"""What is wrong with a job, where, and what to do about it."""

from ipm.analyses.findings import communication, file_io, imbalance, machine
from ipm.analyses.findings.finding import Finding
from ipm.analyses.findings.unexplained import Ledger
from ipm.model.profile import Profile

__all__ = ["Finding", "findings"]

# Each rule takes its seconds from those that the rules before it left, so causes come before their symptoms.
_CAUSES = (file_io.serial_io, imbalance.late_rank)
_COSTS = (
    communication.latency_bound_reductions,
    imbalance.moving_imbalance,
    imbalance.late_sender,
    communication.bandwidth_bound,
    file_io.small_io,
    file_io.metadata,
    communication.polling,
    communication.setup_churn,
)


def findings(profile: Profile, source_lines: bool = True) -> list[Finding]:
    """Most seconds first; none for a healthy job. Without `source_lines`, no binary is opened."""
    ledger = Ledger(profile, source_lines)
    scopes = ledger.scopes()
    found = [machine.slow_host(ledger)]
    found += [rule(scope) for rule in _CAUSES for scope in scopes]
    found += [communication.tiny_messages(scope) for scope in scopes if scope.could_matter]
    found.append(machine.starved(ledger))
    found += [finding for scope in scopes if scope.could_matter for finding in imbalance.last_to_arrive(scope)]
    found += [rule(scope) for rule in _COSTS for scope in scopes if scope.could_matter]
    found.append(machine.distorted(ledger))
    return sorted(filter(None, found), key=lambda finding: -finding.seconds)
