"""What the summary says of cores, threads, memory and the start."""

from ipm.analyses.resources.memory import limits
from ipm.analyses.resources.start import starts
from ipm.base.text import UNKNOWN, counted, format_bytes, format_number, format_seconds, printable
from ipm.model.columns import pick
from ipm.model.profile import Profile
from ipm.tables import memory, threads
from ipm.tables.records import Record, length, records
from ipm.views.text.aligned import aligned

_THREAD_TIMES = {"CPU": "cpu_s", "working": "working_s", "spinning": "spinning_s", "in MPI": "mpi_s"}
_THREAD_TIMES |= {"queued": "queued_s", "asleep": "asleep_s"}


def start_lines(profile: Profile) -> list[str]:
    if not len(began := starts(profile)):
        return []
    last = began.before_init_s.argmax()
    return [
        f"Before the wall time: {format_seconds(began.before_init_s[last])} from the start of the process to MPI_Init, "
        f"and {format_seconds(began.init_s[last])} in it (rank {began.rank[last]})"
    ]


def memory_lines(profile: Profile) -> list[str]:
    fullest = next(records(memory.by_host(profile)), None)
    if not fullest or not (limit := limits(profile).get(fullest["host"])):
        return []
    return [
        printable(
            f"Memory: up to {format_bytes(fullest['bytes'])} on {profile.hosts[fullest['host']]}, against "
            f"{limit.name} of {format_bytes(limit.bytes)}"
        )
    ]


def host_cells(row: Record) -> dict[str, str]:
    quota = f", quota {format_number(row['cpu_quota'])}" if row["cpu_quota"] else ""
    return {
        "Host": row["host"],
        "cores": f"{row['cores'] or UNKNOWN}"
        + (f" x {row['cpus_per_core']}" if (row["cpus_per_core"] or 0) > 1 else ""),
        "given": f"{row['given_cores'] or UNKNOWN}{quota}",
        "ranks": f"{row['ranks']:,}",
        "threads": f"{row['threads']:,}",
        "on CPUs": row["allowed_cpus"] or UNKNOWN,
        "busy": format_number(row["busy_cpus"]),
        "queued": format_number(row["queued_cpus"]),
    }


def thread_lines(profile: Profile, most: int | None) -> list[str]:
    """The compute threads, if some rank has several. Without `most`, all threads."""
    table = threads.by_thread(profile)
    if most is not None:
        table = pick(table, table["role"] == threads.COMPUTE)
        if length(table) == len(set(table["rank"].tolist())):
            return []
    shown = list(records(pick(table, slice(most))))
    times = {title: name for title, name in _THREAD_TIMES.items() if any(row[name] is not None for row in shown)}
    rows = [["Thread", "on CPUs", *times]]
    for row in shown:
        role = "" if row["role"] == threads.COMPUTE else f" ({row['role']})"
        name = f"rank {row['rank']}, thread {row['thread']}{role}"
        rows.append([name, row["cpus"] or UNKNOWN, *(format_seconds(row[it]) for it in times.values())])
    more = length(table) - len(shown)
    hint = [f"({counted(more, 'more thread')}; `ipm report --full` lists all)"] if more else []
    return aligned(rows, {0, 1}) + hint if shown else []
