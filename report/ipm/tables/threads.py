"""Each thread's time within the wall time, and where it may run."""

import numpy as np

from ipm.analyses.resources.threads import thread_use
from ipm.model.profile import Profile
from ipm.model.resources import thread_times
from ipm.tables.records import Columns, named

COMPUTE, MPI_HELPER, OTHER = "compute", "mpi", "other"


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    return by_thread(profile)


def by_thread(profile: Profile) -> Columns:
    threads, use = thread_times(profile), thread_use(profile)
    return {
        "rank": threads.rank,
        "thread": threads.thread,
        "host": named(profile.hosts, profile.host_of(threads.rank)),
        "role": named([OTHER, MPI_HELPER, COMPUTE], np.where(use.computes, 2, threads.serves_mpi > 0)),
        "runtime": np.array([it or None for it in threads.runtime], object),
        "cpus": np.array([it or None for it in threads.cpus], object),
        "starts": threads.starts,
        "alive_s": threads.alive_s,
        "cpu_s": threads.cpu_s,
        "working_s": use.working_s,
        "spinning_s": use.spinning_s,
        "mpi_s": use.mpi_s,
        "queued_s": threads.queued_s,
        "asleep_s": (threads.alive_s - threads.cpu_s - threads.queued_s).clip(0),
    }
