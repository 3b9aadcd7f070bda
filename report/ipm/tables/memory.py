"""The peak of each rank's memory, where it is known. `host` is a position in `profile.hosts`."""

from ipm.model.columns import Groups, largest, pick
from ipm.model.profile import Profile
from ipm.tables.records import Columns


def by_rank(profile: Profile) -> Columns:
    tasks = profile.tasks
    return pick({"rank": tasks.rank, "host": tasks.host, "bytes": tasks.memory_bytes}, tasks.memory_bytes > 0)


def by_host(ranks: Columns) -> Columns:
    """The sums of `by_rank` on each host, the fullest first."""
    hosts = Groups(ranks["host"])
    sums = {"ranks": hosts.size(), "bytes": hosts.sum(ranks["bytes"]), "most": hosts.max(ranks["bytes"])}
    return pick({"host": ranks["host"][hosts.member], **sums}, largest(sums["bytes"]))
