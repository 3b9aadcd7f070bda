"""For each host: its cores, what the job was given, and what the job used."""

import math

import numpy as np

from ipm.analyses.resources.cores import Host, hosts
from ipm.analyses.resources.memory import limits
from ipm.analyses.resources.threads import thread_counts
from ipm.model.columns import Floats
from ipm.model.cpus import cpu_list
from ipm.model.profile import Profile
from ipm.model.resources import thread_times
from ipm.tables.records import Columns


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    return by_host(profile)


def most_queued_first(profile: Profile) -> list[Host]:
    queued_s = thread_times(profile).queued_s
    return sorted(hosts(profile), key=lambda host: -queued_s[host.threads].sum())


def by_host(profile: Profile) -> Columns:
    found, threads, memory = most_queued_first(profile), thread_times(profile), limits(profile)
    counts = np.bincount(profile.tasks.host, thread_counts(profile))

    def mean_cpus(host: Host, seconds: Floats) -> float | None:
        span_s = threads.alive_s[host.threads].max(initial=0)
        return float(seconds[host.threads].sum() / span_s) if span_s else None

    return {
        "host": [profile.hosts[host.number] for host in found],
        "sockets": [host.topology.sockets or None for host in found],
        "cores": [host.topology.cores_in(host.topology.online) or None for host in found],
        "cpus_per_core": [host.topology.cpus_per_core for host in found],
        "given_cpus": [cpu_list(host.given) or None for host in found],
        "given_cores": [host.topology.cores_in(host.given) or None for host in found],
        "cpu_quota": [host.quota if math.isfinite(host.quota) else None for host in found],
        "memory_limit_bytes": [memory[host.number].bytes if host.number in memory else None for host in found],
        "allowed_cpus": [cpu_list(host.allowed) or None for host in found],
        "ranks": [host.ranks for host in found],
        "threads": [int(counts[host.number]) for host in found],
        "busy_cpus": [mean_cpus(host, threads.cpu_s) for host in found],
        "queued_cpus": [mean_cpus(host, threads.queued_s) for host in found],
    }
