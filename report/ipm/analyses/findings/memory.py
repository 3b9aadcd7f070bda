"""The finding about memory that keeps growing."""

from collections.abc import Iterator

from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.resources.memory import growth, outlook
from ipm.base.text import counted, format_bytes, format_duration, format_ranks
from ipm.model.resources import memory_points

MEMORY_GROWTH = FindingKind("memory_growth", "Growing memory", "memory")
NEARLY_FULL = 0.8
SUSPECT_GROWTH = 1.5  # times, since a quarter of the run
UNREAD_S = 0.25  # the longest time between two readings of a rank that runs


def memory_growth(job: Diagnosis) -> Iterator[Finding]:
    """It costs no time until it ends a job, and then all of it."""
    profile, growing = job.profile, growth(job.profile)
    if not len(growing):
        return
    rank, rate = int(growing.rank[growing.bytes_per_s.argmax()]), float(growing.bytes_per_s.max())
    resident = memory_points(profile).resident_bytes[memory_points(profile).rank == rank]
    others = growing.rank[growing.rank != rank].tolist()
    likewise = f"; so does that of {counted(len(others), 'other rank')} ({format_ranks(others, 4)})" if others else ""
    problem = (
        f"The memory of rank {rank} keeps growing, by {format_bytes(rate)}/s, and has reached "
        f"{format_bytes(resident.max())}{likewise}."
    )
    host = int(profile.host_of(growing.rank)[growing.bytes_per_s.argmax()])
    has_died = bool((profile.tasks.state[profile.tasks.host == host] == "dead").any())
    was_full = False
    if ahead := outlook(profile, host):
        ranks, limit = f"ranks on {profile.hosts[host]}", f"{ahead.limit.name} of {format_bytes(ahead.limit.bytes)}"
        is_near = ahead.resident_bytes >= NEARLY_FULL * ahead.limit.bytes or ahead.seconds_left < UNREAD_S
        if was_full := has_died and is_near:
            problem += (
                f" The {ranks} last held {format_bytes(ahead.resident_bytes)}, against {limit}, "
                "so the job was probably killed for its memory."
            )
        else:
            problem += (
                f" At this rate the {ranks} would reach {limit} after another {format_duration(ahead.seconds_left)}."
            )
    if is_suspect := has_died and not was_full and resident[-1] >= SUSPECT_GROWTH * resident[len(resident) // 4]:
        problem += " The job died, perhaps at a limit that IPM does not see, such as ulimit's or a scheduler's own."
    seconds = job.wall_s if was_full or is_suspect else 0.0
    advice = "Free what each step allocates, MPI's requests and datatypes too, or write results out as they come."
    yield job.finding(MEMORY_GROWTH, problem, advice, seconds=seconds, rank=rank)
