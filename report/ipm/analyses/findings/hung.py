"""A job that stands still: a deadlock, or a rank that holds up the rest."""

import numpy as np

from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.hangs.blocked import is_collective
from ipm.analyses.hangs.explain import Hang, explain_hang, silent_s
from ipm.analyses.hangs.stacks import folded_stacks
from ipm.analyses.sites import bare_source, sources
from ipm.base.text import format_seconds, named_ranks
from ipm.model.calls import Kind, Trait
from ipm.model.profile import NONE, Calling, Profile

DEADLOCK = FindingKind("deadlock", "Deadlock", "calls")
HELD_UP = FindingKind("held_up", "Held up by one rank", "ranks")
LEAST_STILL_S = 1.0
LAUNCHER_S = 1.5  # A launcher may outlive its ranks, and a dead job then seems to have stood still for that much more.
UNUSUAL = 2  # times the longest that the call has taken before
SAME_SECONDS = 1.25  # times the standstill


def hung(profile: Profile, source_lines: bool = True) -> Finding | None:
    """Without `source_lines`, no binary is opened."""
    hang = standstill(profile)
    if not hang:
        return None

    def place(call: Calling) -> str:
        if call.site == NONE:
            return ""
        return str(sources(profile)[call.site] if source_lines else bare_source(profile.sites[call.site]))

    rank, still_s, wall_s = hang.culprits[0], _still_s(profile, hang), profile.job.wall_s
    call = hang.blocked[rank].call if rank in hang.blocked else _longest_wait(hang)
    problem, where = hang.told(lambda call: f" at {text}" if (text := place(call)) else ""), place(call)
    is_deadlock = hang.kind == "deadlock" or _has_finished(profile, rank)
    if not is_deadlock and source_lines and (found := _found_at(profile, rank)):
        where = found[0]
        problem += f" It {'is' if profile.is_running else 'was'} at {', in '.join(found)}."
    if still_s >= LEAST_STILL_S:
        problem += f" The ranks {'have ' * profile.is_running}stood still for {format_seconds(still_s)} on average."
    # A deadlocked job never ends, so all of its run is lost. A rank that is only held up may yet go on.
    kind, seconds = (DEADLOCK, wall_s) if is_deadlock else (HELD_UP, still_s)
    advice = _advice(profile, hang)
    share = seconds / wall_s if wall_s else 1
    line = sources(profile)[call.site].place if source_lines and call.site != NONE else None
    return Finding(*kind, call.region, rank, where, seconds, share, problem, advice, call.call.name, line)


def with_hang(profile: Profile, others: list[Finding], source_lines: bool) -> list[Finding]:
    """Adds the hang's finding in place of those that tell of the same seconds, such as a late rank."""
    hang, finding = standstill(profile), hung(profile, source_lines)
    if not hang or not finding:
        return others
    still_s = _still_s(profile, hang)
    before_s = max(float(profile.tasks.wall_s.mean()) - still_s, 0)

    def is_echo(other: Finding) -> bool:
        blames_alike = other.rank in hang.culprits and still_s / SAME_SECONDS <= other.seconds <= SAME_SECONDS * still_s
        return other.evidence not in ("memory", "run") and (other.seconds > before_s or blames_alike)

    return [finding, *(other for other in others if not is_echo(other))]


def headline(profile: Profile) -> str:
    """Empty without such a finding. It leaves the calls and lines to that."""
    if not (hang := standstill(profile)):
        return ""
    if hang.kind == "deadlock":
        return f"Deadlock of {named_ranks(hang.culprits)}: the job could never have ended."
    if _has_finished(profile, rank := hang.culprits[0]):
        return f"Deadlock: rank {rank} has ended, and others still wait for it."
    return f"Rank {rank} {'holds' if profile.is_running else 'held'} up the job."


def standstill(profile: Profile) -> Hang | None:
    """The hang, unless a job that makes progress could look the same."""
    hang = explain_hang(profile)
    if not hang or not hang.culprits:
        return None
    if hang.is_certain or _can_never_come(profile, hang):
        return hang
    rows, rank = profile.rows, hang.culprits[0]
    call = _longest_wait(hang)
    still_s = min(call.seconds, silent_s(profile)[profile.task_of(np.array([rank]))[0]])
    earlier = ~rows.unfinished & (rows.call == profile.calls.index(call.call)) & (rows.site == call.site)
    least_s = LEAST_STILL_S + (0 if profile.is_running or profile.last_stacks else LAUNCHER_S)
    return hang if still_s >= max(least_s, UNUSUAL * rows.greatest_s[earlier].max(initial=0)) else None


def _can_never_come(profile: Profile, hang: Hang) -> bool:
    """A send to a rank that has finished, or a collective with a root, may be about to return all the same."""
    rank = hang.culprits[0]
    calls = (it.call.call for it in hang.blocked.values() if it.certain and rank in it.on)
    return _has_finished(profile, rank) and any(
        it.kind == Kind.RECEIVE or Trait.SYNCHRONISES in it.traits for it in calls
    )


def _has_finished(profile: Profile, rank: int) -> bool:
    return bool(profile.tasks.state[profile.task_of(np.array([rank]))[0]] == "finished")


def _longest_wait(hang: Hang) -> Calling:
    """Of those for the first culprit, if any is."""
    return max(hang.blocked.values(), key=lambda it: (hang.culprits[0] in it.on, it.call.seconds)).call


def _still_s(profile: Profile, hang: Hang) -> float:
    """A mean over all ranks. A culprit outside MPI has stood still for as long as it has been awaited."""
    outside = np.array([rank for rank in hang.culprits if rank not in hang.blocked], np.int64)
    outside_s = np.minimum(silent_s(profile)[profile.task_of(outside)], _longest_wait(hang).seconds)
    outside_s[profile.tasks.state[profile.task_of(outside)] == "finished"] = 0
    return (sum(entry.call.seconds for entry in hang.blocked.values()) + float(outside_s.sum())) / len(profile.tasks)


def _found_at(profile: Profile, rank: int) -> list[str]:
    """Its own innermost line, and what that called. Nothing if it has made a call since its stack was taken."""
    task, steps = profile.task_of(np.array([rank]))[0], folded_stacks(profile).get(rank, [])
    own = [at for at, step in enumerate(steps) if step.is_own]
    if not own or not profile.last_stacks[rank].time_s >= profile.tasks.wall_s[task] - profile.tasks.idle_s[task]:
        return []
    return [step.text for step in steps[own[-1] : own[-1] + 2]]


def _advice(profile: Profile, hang: Hang) -> str:
    rank = hang.culprits[0]
    if _has_finished(profile, rank):
        return f"Make rank {rank} take part in that call before it ends, or leave the call out on the other ranks too."
    if hang.kind == "held_up":
        if any(call.rank == rank for call in profile.calling):
            return f"Find out why rank {rank} does not get past that call; the other ranks only wait for it."
        look = (
            "" if profile.last_stacks else " While a job hangs, `ipm top --stacks` shows the line that each rank is on."
        )
        return f"Look on rank {rank} for a crash, an endless loop, a wait for input, or far more work than usual.{look}"
    calls = [hang.blocked[culprit].call for culprit in hang.culprits]
    if any(is_collective(call) or (call.call.kind == Kind.WAIT and call.peer < 0) for call in calls):
        return (
            "Every rank of a communicator must make the same collective calls, with the same roots and in the same "
            "order, and must not need a message that is sent only after one of them."
        )
    if not hang.is_certain:
        return "Check that each of these receives has a send with the same tag and communicator."
    if all(call.call.kind == Kind.SEND for call in calls):
        return (
            "A blocking send may wait for its receive, and does so once the message is large. "
            "Use MPI_Sendrecv, or post the receives with MPI_Irecv before sending."
        )
    return (
        "Start the sends before waiting for the receives, with MPI_Isend or MPI_Sendrecv, and check the peers' ranks."
    )
