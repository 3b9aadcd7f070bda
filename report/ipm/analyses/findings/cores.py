"""Findings about the job's use of its cores: too many threads on some, or none on others."""

import numpy as np

from ipm.analyses.findings.binding import cores_option, ranks_option
from ipm.analyses.findings.delay import delay_by
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.findings.machine import LEAST_CPU_SHARE, LEAST_MISSING_S, TIME_SLICE_S
from ipm.analyses.findings.unexplained import Cost, Diagnosis, RegionDiagnosis
from ipm.analyses.resources.cores import Crowd, Host, crowds, hosts, is_busy
from ipm.analyses.resources.threads import thread_counts
from ipm.base.text import counted, format_number, format_percent, named_ranks
from ipm.model.columns import Floats, Groups, ratio
from ipm.model.cpus import cpu_list
from ipm.model.parts import CALC, IO
from ipm.model.profile import MAIN, Profile
from ipm.model.resources import thread_times

SHARED_CORES = FindingKind("shared_cores", "Shared cores", "cores")
IDLE_CORES = FindingKind("idle_cores", "Idle cores", "cores")
LEAST_MISBOUND_S = 0.1
LEAST_IDLE_SHARE = 1 / 3  # of the cores given
LEAST_USED_SHARE = 0.5  # a smaller job outside a scheduler was not given the host; it only runs there
LEAST_IDLE_S = 0.25


def bound_together(run: RegionDiagnosis) -> Finding | None:
    """Threads that share CPUs though the host has enough. That makes ranks late, so it comes before them."""
    misbound = [crowd for crowd in crowds(run.profile) if _has_room(run.profile, crowd.host)]
    return _shared_cores(run, misbound, LEAST_MISBOUND_S)


def too_many_threads(run: RegionDiagnosis) -> Finding | None:
    """More busy threads than CPUs. That slows all ranks alike, so a late one is late in its own right."""
    crowded = [crowd for crowd in crowds(run.profile) if not _has_room(run.profile, crowd.host)]
    return _shared_cores(run, crowded, LEAST_MISSING_S)


def _busy_threads(profile: Profile, host: Host) -> int:
    return int(is_busy(profile)[host.threads].sum())


def _has_room(profile: Profile, host: Host) -> bool:
    return _busy_threads(profile, host) <= host.room_in(host.given)


def _shared_cores(run: RegionDiagnosis, found: list[Crowd], least_s: float) -> Finding | None:
    if not found:
        return None
    job, profile, rows = run.job, run.profile, run.profile.rows
    task_of_thread = profile.task_of(thread_times(profile).rank)
    pressure = np.ones(job.ranks)
    for crowd in found:
        np.maximum.at(pressure, task_of_thread[crowd.threads], crowd.pressure)
    is_crowded, in_calc_s = pressure > 1, _calc_lost(job, pressure)
    # A rank waits for its turn on a CPU at every call, and so do those that it talks to.
    is_slowed = is_crowded[job.task] | (is_crowded.mean() >= 0.5)
    turns = max(len(crowd.threads) / crowd.host.room_in(crowd.cpus) for crowd in found)
    is_short = job.waiting <= TIME_SLICE_S * turns * rows.count
    cost = job.unexplained(waiting=is_slowed & is_short & ~profile.rows_in_part(IO))
    if not job.is_worth(max(job.mean(in_calc_s) + cost.mean_s, in_calc_s.max()), least_s):
        return None
    job.explain(cost)
    lost_s = np.where(is_crowded, in_calc_s + np.bincount(job.task, cost.seconds, job.ranks), -1)
    task, seconds = int(lost_s.argmax()), job.mean(in_calc_s) + cost.mean_s
    if not is_crowded.all():
        delay = delay_by(job, task, MAIN, max(in_calc_s[task] - job.mean(in_calc_s) - cost.mean_s, 0))
        delay.explain(job)
        seconds += delay.seconds
        cost = Cost(cost.waiting + delay.cost.waiting, delay.cost.working, job.ranks)
    calc_s = profile.times.part_s[CALC][profile.times.region == MAIN]
    job.calc_s *= (1 - np.nan_to_num(ratio(in_calc_s, calc_s)))[profile.task_of(profile.times.rank)]
    job.shares_cores |= is_crowded
    worst = max((it for it in found if task in task_of_thread[it.threads]), key=lambda crowd: crowd.pressure)
    problem, advice = _who_shares(profile, worst, len(found) - 1), _how_to_part(profile, worst.host)
    return run.finding(SHARED_CORES, int(profile.tasks.rank[task]), seconds, cost, problem, advice)


def _calc_lost(job: Diagnosis, pressure: Floats) -> Floats:
    """By rank. None is lost in sleep, in work that a finding has called too much, or to others' work."""
    threads, whole = thread_times(job.profile), job.profile.times.where(job.profile.times.region == MAIN)
    awake_s, queued_s = np.zeros(job.ranks), np.zeros(job.ranks)
    np.maximum.at(awake_s, job.profile.task_of(threads.rank), threads.cpu_s + threads.queued_s)
    np.maximum.at(queued_s, job.profile.task_of(threads.rank), threads.queued_s)
    asleep_s = whole.wall_s - whole.part_s[IO] - awake_s
    computing_s = (whole.part_s[CALC] - np.maximum(asleep_s, job.blamed_s)).clip(0)
    return np.asarray(np.minimum(computing_s * (1 - 1 / pressure), queued_s))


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


def idle_cores(run: RegionDiagnosis) -> Finding | None:
    job, profile = run.job, run.profile
    if job.shares_cores.any() or not hosts(profile):
        return None
    used = np.bincount(profile.tasks.host, thread_counts(profile, job.source_lines), len(profile.hosts))
    idle = {host: cores for host in hosts(profile) if (cores := _idle_on(profile, host, int(used[host.number])))}
    if not idle:
        return None
    gain = np.zeros(len(profile.hosts))
    for host, cores in idle.items():
        gain[host.number] = cores / (cores + used[host.number])
    whole = profile.times.where(profile.times.region == MAIN)
    asleep_s = np.nan_to_num(whole.wall_s - whole.part_s[IO] - whole.cpu_s).clip(0)
    saved_s = (run.by_task(job.calc_s) - asleep_s).clip(0) * gain[profile.tasks.host]
    if not job.is_worth(job.mean(saved_s), LEAST_IDLE_S):
        return None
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
    return run.finding(IDLE_CORES, int(profile.tasks.rank[task]), job.mean(saved_s), job.unexplained(), problem, advice)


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
