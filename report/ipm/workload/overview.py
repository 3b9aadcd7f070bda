"""The figures of the workload page."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from ipm.model.calls import Kind
from ipm.readers.call_names import MPI_FAMILY, call_from_name
from ipm.workload.store import HOURS

GROUPS_SHOWN = 12
MONTHS_SHOWN = 36
APPLICATIONS_SHOWN = 10
JOBS_SHOWN = 15
# Receives would count every message a second time.
FAMILIES = {
    **dict.fromkeys((Kind.SEND, Kind.SENDRECV, Kind.PUT, Kind.GET), "Point-to-point and one-sided"),
    **dict.fromkeys((Kind.ALL_TO_ALL, Kind.ROOTED, Kind.COLLECTIVE), "Collectives"),
}
_HOURS = (*HOURS, "waste_hours")
_SUMS = ", ".join(["count(*)", *(f"sum({column})" for column in _HOURS)])


class Usage(NamedTuple):
    """Core-hours of a group of jobs."""

    name: str
    jobs: int
    hours: float
    calc: float
    mpi: float
    io: float
    lbst: float
    waste: float


class CallUse(NamedTuple):
    call: str
    jobs: int
    calls: int
    bytes: int
    hours: float
    part: str


class SizeUse(NamedTuple):
    size: int  # sizes from here to the next entry's
    calls: int
    hours: float


class Waster(NamedTuple):
    usage: Usage
    job: dict[str, Any]  # a row of `jobs`; for an application, its most wasteful one with a diagnosis


@dataclass(frozen=True)
class Overview:
    total: Usage
    facts: dict[str, Any]  # applications, users, first, last, partial
    applications: list[Usage]
    users: list[Usage]
    months: list[Usage]
    job_sizes: list[Usage]
    calls: list[CallUse]  # MPI's, most core-hours first
    message_sizes: dict[str, list[SizeUse]]  # by family
    wasteful_applications: list[Waster]
    wasteful_jobs: list[Waster]


def overview(database: DuckDBPyConnection) -> Overview:
    (facts,) = _records(
        database,
        "SELECT count(DISTINCT application) AS applications, count(DISTINCT username) AS users, min(start) AS first,"
        " max(start) AS last, count(*) FILTER (partial) AS partial FROM jobs",
    )
    applications = _usage_by(database, "application")
    months = sorted(_usage_by(database, "coalesce(month, 'unknown')"))
    return Overview(
        total=_merged("all", applications),
        facts=facts,
        applications=_largest(applications),
        users=_largest(_usage_by(database, "username")),
        months=_latest(months),
        job_sizes=_job_sizes(database),
        calls=_calls(database),
        message_sizes=_message_sizes(database),
        wasteful_applications=_wasteful_applications(database, applications),
        wasteful_jobs=_wasteful_jobs(database),
    )


def _records(database: DuckDBPyConnection, query: str, *parameters: object) -> list[dict[str, Any]]:
    result = database.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def _usage_by(database: DuckDBPyConnection, key: str) -> list[Usage]:
    return [
        Usage(*row) for row in database.execute(f"SELECT {key}, {_SUMS} FROM jobs GROUP BY 1 ORDER BY 1").fetchall()
    ]


def _merged(name: str, groups: list[Usage]) -> Usage:
    return Usage._make([name, *(sum(getattr(group, field) for group in groups) for field in Usage._fields[1:])])


def _largest(groups: list[Usage]) -> list[Usage]:
    ranked = sorted(groups, key=lambda group: -group.hours)
    rest = ranked[GROUPS_SHOWN - 1 :]
    return ranked if len(rest) <= 1 else [*ranked[: GROUPS_SHOWN - 1], _merged(f"{len(rest):,} others", rest)]


def _latest(months: list[Usage]) -> list[Usage]:
    earlier = months[:-MONTHS_SHOWN]
    return months if len(earlier) <= 1 else [_merged(f"to {earlier[-1].name}", earlier), *months[-MONTHS_SHOWN:]]


def _job_sizes(database: DuckDBPyConnection) -> list[Usage]:
    """In classes that end on a power of two, as most jobs' sizes do."""
    classes: dict[int, list[Usage]] = defaultdict(list)
    for group in _usage_by(database, "ranks"):
        classes[1 << (int(group.name) - 1).bit_length()].append(group)
    return [_merged(f"{most // 2 + 1:,} to {most:,}" if most > 2 else str(most), it) for most, it in classes.items()]


def _calls(database: DuckDBPyConnection) -> list[CallUse]:
    query = """SELECT call, count(*), sum(count), sum(bytes), sum(core_hours) FROM calls
               GROUP BY call ORDER BY 5 DESC, 3 DESC, 1"""
    uses = (CallUse._make((*row, call_from_name(row[0]).part)) for row in database.execute(query).fetchall())
    return [use for use in uses if call_from_name(use.call).family == MPI_FAMILY]


def _message_sizes(database: DuckDBPyConnection) -> dict[str, list[SizeUse]]:
    """In classes of a factor of four, with none missing between the least and the greatest."""
    query = "SELECT call, size, sum(count), sum(core_hours) FROM sizes WHERE size > 0 GROUP BY call, size"
    classes: dict[tuple[str, int], list[tuple[int, float]]] = defaultdict(list)
    for call, size, count, hours in database.execute(query).fetchall():
        if family := FAMILIES.get(call_from_name(call).kind):
            classes[family, (size.bit_length() - 1) // 2].append((count, hours))
    used, powers = {family for family, _ in classes}, [power for _, power in classes]
    return {
        family: [
            SizeUse(4**power, sum(it[0] for it in classes[family, power]), sum(it[1] for it in classes[family, power]))
            for power in range(min(powers), max(powers) + 1)
        ]
        for family in dict.fromkeys(FAMILIES.values())
        if family in used
    }


def _wasteful_applications(database: DuckDBPyConnection, applications: list[Usage]) -> list[Waster]:
    query = "SELECT * FROM jobs WHERE application = ? ORDER BY diagnosed DESC, waste_hours DESC, job LIMIT 1"
    worst = sorted((usage for usage in applications if usage.waste > 0), key=lambda usage: -usage.waste)
    return [Waster(usage, _records(database, query, usage.name)[0]) for usage in worst[:APPLICATIONS_SHOWN]]


def _wasteful_jobs(database: DuckDBPyConnection) -> list[Waster]:
    jobs = _records(
        database, "SELECT * FROM jobs WHERE waste_hours > 0 ORDER BY waste_hours DESC, job LIMIT ?", JOBS_SHOWN
    )
    return [Waster(Usage(job["application"], 1, *(job[column] for column in _HOURS)), job) for job in jobs]
