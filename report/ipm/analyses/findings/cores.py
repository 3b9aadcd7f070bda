"""Findings about the job's use of its cores: too many threads on some, or none on others."""

from collections.abc import Iterator

import numpy as np

from ipm.analyses.account.calc import LEAST_MISSING_S
from ipm.analyses.account.crowding import LEAST_CPU_SHARE
from ipm.analyses.findings.binding import cores_option, ranks_option
from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.findings.machine import lost_to_cpus
from ipm.analyses.resources.cores import Crowd, Host, crowds, hosts, is_busy
from ipm.analyses.resources.threads import thread_counts
from ipm.base.text import counted, format_number, format_percent, named_ranks
from ipm.model.columns import Groups
from ipm.model.cpus import cpu_list
from ipm.model.profile import Profile
from ipm.model.resources import thread_times

SHARED_CORES = FindingKind("shared_cores", "Shared cores", "cores")
IDLE_CORES = FindingKind("idle_cores", "Idle cores", "cores")
LEAST_MISBOUND_S = 0.1
PLAIN_SHARE = 0.4  # of the wall time
LEAST_IDLE_SHARE = 1 / 3  # of the cores given
LEAST_USED_SHARE = 0.5  # a smaller job outside a scheduler was not given the host; it only runs there
LEAST_IDLE_S = 0.25


def shared_cores(job: Diagnosis) -> Iterator[Finding]:
    profile = job.profile
    if not (found := crowds(profile)):
        return
    lost_s, cost, seconds = lost_to_cpus(job, job.books.crowded.pressure > 1)
    task, rank_of_thread = (
        int(np.where(job.books.crowded.pressure > 1, lost_s, -1).argmax()),
        thread_times(profile).rank,
    )
    worst = max((it for it in found if job.rank(task) in rank_of_thread[it.threads]), key=lambda crowd: crowd.pressure)
    has_room = _busy_threads(profile, worst.host) <= worst.host.room_in(worst.host.given)
    is_plain = has_room or seconds >= PLAIN_SHARE * job.wall_s
    if job.is_worth(max(seconds, lost_s.max()), LEAST_MISBOUND_S if is_plain else LEAST_MISSING_S):
        problem, advice = _who_shares(profile, worst, len(found) - 1), _how_to_part(profile, worst.host)
        yield job.finding(SHARED_CORES, problem, advice, seconds=seconds, rank=job.rank(task), cost=cost)


def _busy_threads(profile: Profile, host: Host) -> int:
    return int(is_busy(profile)[host.threads].sum())


def _who_shares(profile: Profile, crowd: Crowd, others: int) -> str:
    host, threads = crowd.host, thread_times(profile).where(crowd.threads)
    ranks, room, count = sorted(set(threads.rank.tolist())), host.room_in(crowd.cpus), crowd.cpus.bit_count()
    who = named_ranks(ranks)
    if len(threads) > len(ranks):
        who = f"{len(threads):,} busy threads of {who}"
    where = f"{'core' if count == 1 else f'the {count:,} cores'} {cpu_list(crowd.cpus)}"
    if room < count:
        where = f"the time of {format_number(room)} cores, which is their cgroup's quota"
    used = float(threads.cpu_s.sum()) / max(float(threads.alive_s.max()), 1e-9) / room
    return (
        f"On {profile.hosts[host.number]}, {who} {'share' if len(threads) > 1 else 'has only'} {where}."
        + (f" So it is in {counted(others, 'other place')}." if others else "")
        + (
            f" Other work ran there too: the job had {format_percent(used)} of the time."
            if used < LEAST_CPU_SHARE
            else ""
        )
    )


def _how_to_part(profile: Profile, host: Host) -> str:
    room, busy = max(int(host.room_in(host.given)), 1), _busy_threads(profile, host)
    if busy <= host.room_in(host.given):
        ranks = thread_times(profile).rank[host.threads]
        each = int(Groups(ranks).sum(is_busy(profile)[host.threads]).max())
        own = "a core" if each == 1 else f"{each} cores"
        return (
            f"The host has room for all: give each rank {own} of its own{cores_option(profile, host, each)}, "
            "and drop any taskset or OMP_PLACES that binds them otherwise."
        )
    has = f"The job has {counted(busy, 'busy thread')} there for {counted(room, 'core')}"
    if host.ranks > room:
        option = ranks_option(profile, host, room)
        return f"{has}: start at most {counted(room, 'rank')} on a host{option}, or ask for more cores."
    each = room // host.ranks
    return (
        f"{has}: run {counted(each, 'thread')} in each rank (OMP_NUM_THREADS={each}, or the program's own setting) "
        f"on cores of its own{cores_option(profile, host, each)}, or ask for more cores."
    )


def idle_cores(job: Diagnosis) -> Iterator[Finding]:
    profile = job.profile
    if crowds(profile) or not hosts(profile):
        return
    used = np.bincount(profile.tasks.host, thread_counts(profile, job.open_binaries), len(profile.hosts))
    idle = {host: cores for host in hosts(profile) if (cores := _idle_on(profile, host, int(used[host.number])))}
    if not idle:
        return
    gain = np.zeros(len(profile.hosts))
    for host, cores in idle.items():
        gain[host.number] = cores / (cores + used[host.number])
    saved_s = job.books.useful_s * gain[profile.tasks.host]
    if not job.is_worth(job.mean(saved_s), LEAST_IDLE_S):
        return
    task = int(saved_s.argmax())
    host = next(host for host in idle if host.number == profile.tasks.host[task])
    threads = int(used[host.number])
    cores = threads + idle[host]
    problem = (
        f"On {profile.hosts[host.number]}, the job has {counted(threads, 'compute thread')} for "
        f"{counted(cores, 'core')}, so {counted(idle[host], 'core')} stayed idle"
        + (f"; so it is on {counted(len(idle) - 1, 'other host')}." if len(idle) > 1 else ".")
    )
    ranks, each = cores * host.ranks // threads, cores // host.ranks
    ways = [f"start {ranks:,} ranks on each host{ranks_option(profile, host, ranks)}"] if ranks > host.ranks else []
    if each * host.ranks > threads:
        ways.append(
            f"give each rank {each} threads (OMP_NUM_THREADS={each}) and cores{cores_option(profile, host, each)}"
        )
    advice = ", or ".join([*ways, "ask for fewer cores"])
    advice = f"{advice[0].upper()}{advice[1:]}."
    yield job.finding(IDLE_CORES, problem, advice, seconds=job.mean(saved_s), rank=job.rank(task))


def _idle_on(profile: Profile, host: Host, threads: int) -> int:
    """Whole cores that the job could have had and nobody used; 0 if they are few. SMT siblings count for nothing."""
    if profile.job.absent or not threads:
        return 0
    is_scheduled = profile.job.job_id != "unknown"
    given = int(min(host.topology.cores_in(host.given if is_scheduled else host.allowed), host.quota))
    if not is_scheduled and threads < LEAST_USED_SHARE * given:
        return 0
    # The idle CPUs include the siblings of every busy one.
    siblings = host.topology.cpus_per_core or 1
    unused = (host.idle_cpus - threads * (siblings - 1)) / siblings
    idle = min(given - threads, int(unused + 0.25))
    return idle if idle >= max(LEAST_IDLE_SHARE * given, 1) else 0
