import numpy as np
from ipm.analyses.resources.cores import Host
from ipm.model.columns import pick
from ipm.model.cpus import cpu_numbers, cpu_set
from ipm.model.profile import Profile
from ipm.tables import cores, threads
from ipm.tables.records import Columns
from ipm.views.html.shared.encoding import Json, Limits, table

MOST_DRAWN_HOSTS = 4


def for_script(profile: Profile, _region: int, limits: Limits) -> Json | None:
    if not (found := cores.most_queued_first(profile)):
        return None
    by_thread = threads.by_thread(profile)
    return {
        "hosts": table(cores.by_host(profile), limits.rows),
        "drawn": [_drawn(profile, host, by_thread, limits.rows // 2 + 1) for host in found[:MOST_DRAWN_HOSTS]],
    }


def _drawn(profile: Profile, host: Host, by_thread: Columns, most: int) -> Json:
    """CPUs are in the order of socket and core, and each thread has the runs of places where it may run."""
    topology = host.topology
    places = sorted((topology.socket_of(cpu) or 0, topology.core_of(cpu), cpu) for cpu in cpu_numbers(host.given))
    numbers = [cpu for _, _, cpu in places]

    def runs(listed: str | None) -> list[list[int]]:
        cpus = cpu_set(listed or "")
        edges = np.flatnonzero(np.diff([0, *(cpus >> cpu & 1 for cpu in numbers), 0]))
        return [run.tolist() for run in edges.reshape(-1, 2)]

    own = pick(by_thread, host.threads[np.argsort(by_thread["role"][host.threads] != threads.COMPUTE, kind="stable")])
    shown = table(own, most)
    of_lists = {listed: runs(listed) for listed in set(shown["columns"]["cpus"])}
    shown["columns"]["runs"] = [of_lists[listed] for listed in shown["columns"]["cpus"]]
    return {"name": profile.hosts[host.number], "places": len(places), "threads": shown}
