"""What the workload page filters: sums that cover every job, and as many single jobs as there is room for."""

from typing import Any

from duckdb import DuckDBPyConnection

OTHERS = "(others)"
WORST_OF_EACH = 3
HOURS = ("core", "calc", "mpi", "io", "lbst", "idle", "unseen", "waste")
NAMES = {"user": "username", "account": "allocation", "application": "application"}
DETAILS = """job_id, array_task, step, strftime(start, '%Y-%m-%d %H:%M') AS start, ranks, hosts, cores, gpus, wall_s,
    state, partition, partial, absent, diagnosed, finding, finding_text, mpi AS library, rank_memory_bytes,
    command, path"""
_KEYS = ", ".join([*(f"{name}_key AS {name}" for name in NAMES), "coalesce(month, 'unknown') AS month"])
Listing = dict[str, list[Any]]


def prepare(database: DuckDBPyConnection, most_names: int) -> None:
    """Makes the table `listed`, in which all but the largest users, accounts and applications share one name."""
    keys = [
        f"""CASE WHEN {column} IN
                (SELECT {column} FROM jobs GROUP BY 1 ORDER BY sum(core_hours) DESC, 1 LIMIT {most_names})
                 THEN {column} ELSE '{OTHERS}' END AS {name}_key"""
        for name, column in NAMES.items()
    ]
    database.execute(f"CREATE OR REPLACE TEMP TABLE listed AS SELECT *, {', '.join(keys)} FROM jobs")


def sums(database: DuckDBPyConnection) -> Listing:
    hours = ", ".join(f"sum({name}_hours) AS {name}" for name in HOURS)
    return _columns(database, f"SELECT {_KEYS}, count(*) AS jobs, {hours} FROM listed GROUP BY ALL ORDER BY ALL")


def single_jobs(database: DuckDBPyConnection, most: int) -> Listing:
    """The most wasteful of all; then the worst of each user and application; then those of each user's months."""
    hours = ", ".join(f"{name}_hours AS {name}" for name in HOURS)
    order = "ORDER BY waste_hours DESC, job"
    groups = {"overall": "true", "of_user": "username", "of_application": "application", "of_month": "username, month"}
    places = ", ".join(f"row_number() OVER (PARTITION BY {keys} {order}) AS {name}" for name, keys in groups.items())
    first = f"overall <= {most // 5} OR of_user <= {WORST_OF_EACH} OR of_application <= {WORST_OF_EACH}"
    query = f"""SELECT {_KEYS}, username AS owner, listed.application AS program, 1 AS jobs, {hours}, {DETAILS}
        FROM (FROM (SELECT *, {places} FROM listed) ORDER BY ({first}) DESC, of_month, overall LIMIT {most}) listed
        {order}"""
    return _columns(database, query)


def _columns(database: DuckDBPyConnection, query: str) -> Listing:
    result = database.execute(query)
    names, rows = [column[0] for column in result.description], result.fetchall()
    return {name: [row[at] for row in rows] for at, name in enumerate(names)}
