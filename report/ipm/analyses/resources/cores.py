"""What each host gave the job, and where the job's own threads compete for it."""

import math
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from ipm.model.columns import Floats, Groups, Ints, Mask, ratio
from ipm.model.cpus import Topology, cpu_set
from ipm.model.parts import CALC
from ipm.model.profile import MAIN, Profile, cached_per_profile
from ipm.model.resources import ThreadTimes, allotments, thread_times

LEAST_PRESSURE = 1.15
LEAST_QUEUED_SHARE = 0.1
LEAST_BUSY = 0.1  # of the CPU time of the rank's busiest thread, outside calls
LEAST_DEMAND = 0.05
POOL_SPIN_S = 0.15  # OpenBLAS's threads spin for up to so long before they first sleep


@dataclass(frozen=True, eq=False)
class Host:
    """Sets of CPUs are as in model/cpus.py."""

    number: int  # a position in Profile.hosts
    ranks: int
    wall_s: float
    launcher: str
    topology: Topology
    given: int  # the CPUs of the job's cgroups, or else all
    quota: float  # how many CPUs' worth of time its cgroup may use; infinite for any
    allowed: int  # where some thread of the job may run
    idle_cpus: float  # a mean over the run, whoever used the others
    threads: Ints  # positions in `thread_times`

    def room_in(self, cpus: int) -> float:
        return min(cpus.bit_count(), self.quota)


@dataclass(frozen=True, eq=False)
class Crowd:
    """Threads that want more CPUs than they may run on."""

    host: Host
    cpus: int
    threads: Ints  # positions in `thread_times`
    pressure: float  # the CPUs that they want on average, over those that they have


@cached_per_profile
def hosts(profile: Profile) -> list[Host]:
    """Those whose ranks recorded it."""
    given, threads = allotments(profile), thread_times(profile)
    of_hosts = _by_host(profile, threads.rank)
    found = []
    for number, ranks in _by_host(profile, given.rank).items():
        own, first = of_hosts.get(number, np.zeros(0, np.intp)), ranks[0]
        topology = Topology(*(cpu_set(it[first]) for it in (given.online_cpus, given.first_core, given.first_socket)))
        allowed = _union(threads.cpus[own].tolist())
        wall_s = profile.tasks.wall_s[profile.task_of(given.rank[ranks])]
        host = Host(
            number=number,
            ranks=len(ranks),
            wall_s=float(wall_s.max()),
            launcher=given.launcher[first],
            topology=topology,
            given=(_union(given.given_cpus[ranks].tolist()) or topology.online) | allowed,
            quota=int(given.limit_millicores[first]) / 1000 or math.inf,
            allowed=allowed,
            idle_cpus=float(np.nan_to_num(ratio(given.host_idle_s[ranks], wall_s))[wall_s.argmax()]),
            threads=own,
        )
        found.append(host)
    return found


def _by_host(profile: Profile, ranks: Ints) -> dict[int, Ints]:
    """Positions in `ranks`."""
    host = profile.host_of(ranks)
    order = host.argsort(kind="stable")
    numbers, firsts = np.unique(host[order], return_index=True)
    return dict(zip(numbers.tolist(), np.split(order, firsts)[1:], strict=True))


def _union(lists: list[str]) -> int:
    return reduce(or_, map(cpu_set, set(lists)), 0)


@cached_per_profile
def demand(profile: Profile) -> Floats:
    """For each of `thread_times`, the share of its rank's time for which it had a CPU or waited for one."""
    threads = thread_times(profile)
    ranks = Groups(threads.rank)
    return np.nan_to_num(ratio(threads.cpu_s + threads.queued_s, ranks.max(threads.alive_s)[ranks.index])).clip(0, 1)


def cpu_once_started(threads: ThreadTimes) -> Floats:
    """Less what a pool's thread uses even if it never gets work."""
    return threads.cpu_s - POOL_SPIN_S * np.array(["blas" in runtime for runtime in threads.runtime], np.float64)


@cached_per_profile
def is_busy(profile: Profile) -> Mask:
    """For each of `thread_times`. A thread that spins is busy, and one that wakes now and then is not."""
    threads = thread_times(profile)
    ranks = Groups(threads.rank)
    # The main thread may spin in MPI for far longer than any thread computes.
    whole = profile.times.where(profile.times.region == MAIN)
    in_calc = np.nan_to_num(ratio(whole.part_s[CALC], whole.wall_s))[profile.task_of(threads.rank)]
    most_s: Floats = ranks.max(threads.cpu_s * np.where(threads.thread == 0, in_calc, 1))[ranks.index]
    return (cpu_once_started(threads) > LEAST_BUSY * most_s) & (demand(profile) > LEAST_DEMAND)


@cached_per_profile
def crowds(profile: Profile) -> list[Crowd]:
    """No thread is in two. Other work on a host makes none, since a thread wants one CPU at most."""
    threads = thread_times(profile)
    has_queued = threads.queued_s > LEAST_QUEUED_SHARE * (threads.cpu_s + threads.queued_s)
    has_queued &= is_busy(profile)
    found = [crowd for host in hosts(profile) if has_queued[host.threads].any() for crowd in _crowds_on(profile, host)]
    return [crowd for crowd in found if has_queued[crowd.threads].any()]


def _crowds_on(profile: Profile, host: Host) -> list[Crowd]:
    """Tries each set of CPUs that a thread is bound to, and all of them together, the narrowest first."""
    lists, wanted = thread_times(profile).cpus, demand(profile)
    bound: dict[int, list[int]] = {}
    for at in host.threads[is_busy(profile)[host.threads]].tolist():
        if cpus := cpu_set(lists[at]):
            bound.setdefault(cpus, []).append(at)
    found = []
    for cpus in sorted({*bound, reduce(or_, bound, 0)} - {0}, key=lambda cpus: (cpus.bit_count(), cpus)):
        inside = [it for it in bound if it | cpus == cpus]
        members = np.array(sorted(at for it in inside for at in bound[it]), np.intp)
        if (pressure := float(wanted[members].sum()) / host.room_in(cpus)) >= LEAST_PRESSURE:
            found.append(Crowd(host, cpus, members, pressure))
            bound = {it: threads for it, threads in bound.items() if it not in inside}
    return found
