"""The store as SQL tables."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ipm.base.errors import InputError
from ipm.workload.store import SCHEMA, Store

VIEWS = """
CREATE VIEW stored AS FROM files UNION ALL BY NAME FROM no_jobs;
CREATE VIEW jobs AS
    SELECT * EXCLUDE (calls, file_stamp, content_key, run_key, recorded_ranks, absent),
           mpi_hours + io_hours + lbst_hours AS waste_hours, recorded_ranks, absent
    FROM stored;
CREATE VIEW sizes AS
    SELECT job, entry.call, entry.size, entry.count, entry.bytes, entry.seconds,
           entry.seconds * (cores - ranks + recorded) / recorded / 3600 AS core_hours
    FROM (SELECT job, cores, ranks, coalesce(recorded_ranks, ranks) AS recorded, unnest(calls) AS entry FROM stored);
CREATE VIEW calls AS
    SELECT job, call, sum(count) AS count, sum(bytes) AS bytes, sum(seconds) AS seconds, sum(core_hours) AS core_hours
    FROM sizes GROUP BY job, call;
"""


@contextmanager
def connect(folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Sees the jobs that were in the store at this moment. A failed query becomes an InputError."""
    files = [glob.escape(str(file.resolve())) for file in Store(folder).files()]
    try:
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
            database.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
            database.register("no_jobs", SCHEMA.empty_table())  # It has the columns that older files lack.
            if files:
                database.read_parquet(files, hive_partitioning=False, union_by_name=True).create_view("files")
            else:
                database.register("files", SCHEMA.empty_table())
            yield database.execute(VIEWS)
    except duckdb.Error as error:
        raise InputError(" ".join(str(error).partition("\n\nLINE ")[0].split())) from None


def select(database: duckdb.DuckDBPyConnection, query: str) -> duckdb.DuckDBPyConnection:
    """Runs one statement that only reads."""
    try:
        query.encode()
    except UnicodeEncodeError:
        raise InputError("the query is not UTF-8 text") from None
    statements = database.extract_statements(query)
    reading = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
    if len(statements) != 1 or statements[0].type not in reading:
        raise InputError("the query must be one SELECT (or DESCRIBE or SHOW) on the tables jobs, calls and sizes")
    return database.execute(query)
