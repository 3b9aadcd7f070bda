"""The figures of the whole store, for the workload page."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from ipm.analyses.account.causes import CAUSES
from ipm.model.calls import Kind
from ipm.readers.call_names import MPI_FAMILY, call_from_name
from ipm.workload.hours import IDLE_CORES
from ipm.workload.queries import records

APPLICATIONS_SHOWN, LIBRARIES_SHOWN = 5, 15
# Receives would count every message a second time.
FAMILIES = {
    **dict.fromkeys((Kind.SEND, Kind.SENDRECV, Kind.PUT, Kind.GET), "Point-to-point and one-sided"),
    **dict.fromkeys((Kind.ALL_TO_ALL, Kind.ROOTED, Kind.COLLECTIVE), "Collectives"),
}
Record = dict[str, Any]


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


@dataclass(frozen=True)
class Overview:
    total: Record  # jobs, hours, waste, first, last, partial
    charges: Record  # jobs, hours, profiled
    wasteful_applications: list[Record]  # with the top finding of the most wasteful job that has a diagnosis
    causes: list[tuple[str, float]]  # of the waste, by title
    libraries: list[Record]
    mpis: list[Record]
    job_sizes: list[Record]
    calls: list[CallUse]  # MPI's, most core-hours first
    message_sizes: dict[str, list[SizeUse]]  # by family


def overview(database: DuckDBPyConnection) -> Overview:
    total = """SELECT count(*) AS jobs, coalesce(sum(core_hours), 0) AS hours, coalesce(sum(waste_hours), 0) AS waste,
                      min(start) AS first, max(start) AS last, count(*) FILTER (partial) AS partial FROM jobs"""
    charges = "SELECT count(*) AS jobs, sum(charged_hours) AS hours, sum(profiled_hours) AS profiled FROM charges"
    libraries = """SELECT library, count(*) AS jobs, sum(own_hours) AS own, sum(call_hours) AS in_calls FROM libraries
                   GROUP BY 1 ORDER BY coalesce(own, 0) + in_calls DESC, 1 LIMIT ?"""
    mpis = """SELECT mpi, count(*) AS jobs, sum(core_hours) AS hours FROM jobs WHERE mpi IS NOT NULL
              GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT ?"""
    # In classes that end on a power of two, as most jobs' sizes do.
    sizes = """SELECT 1::BIGINT << ceil(log2(ranks))::INT AS most, count(*) AS jobs, sum(core_hours) AS hours,
                      sum(waste_hours) AS waste FROM jobs GROUP BY 1 ORDER BY 1"""
    return Overview(
        total=records(database, total)[0],
        charges=records(database, charges)[0],
        wasteful_applications=_wasteful_applications(database),
        causes=_causes(database),
        libraries=records(database, libraries, LIBRARIES_SHOWN),
        mpis=records(database, mpis, LIBRARIES_SHOWN),
        job_sizes=records(database, sizes),
        calls=_calls(database),
        message_sizes=_message_sizes(database),
    )


def _wasteful_applications(database: DuckDBPyConnection) -> list[Record]:
    query = """SELECT application, count(*) AS jobs, sum(core_hours) AS hours, sum(waste_hours) AS waste,
                      first({finding: finding, text: finding_text, diagnosed: diagnosed, job_id: job_id}
                            ORDER BY diagnosed DESC, waste_hours DESC, job) AS worst
               FROM jobs GROUP BY 1 HAVING waste > 0 ORDER BY waste DESC, 1 LIMIT ?"""
    return records(database, query, APPLICATIONS_SHOWN)


def _causes(database: DuckDBPyConnection) -> list[tuple[str, float]]:
    titles = {name: cause.title for name, cause in CAUSES.items()} | {IDLE_CORES: "Idle cores"}
    found = database.execute("SELECT cause, sum(core_hours) FROM causes GROUP BY 1 ORDER BY 2 DESC, 1").fetchall()
    return [(titles.get(cause, cause), hours) for cause, hours in found]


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
