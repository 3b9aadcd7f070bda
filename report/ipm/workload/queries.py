"""The store as SQL tables."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from ipm.base.errors import InputError
from ipm.workload.store import CHARGE_SCHEMA, SCHEMA, Store

VIEWS = Path(__file__).with_name("views.sql")


@contextmanager
def connect(folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Sees the jobs that were in the store at this moment. A failed query becomes an InputError."""
    store = Store(folder)
    try:
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
            database.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
            _create_view(database, "stored", store.files(), SCHEMA)
            _create_view(database, "stored_charges", store.charge_files(), CHARGE_SCHEMA)
            # One at a time: DuckDB 1.1 hangs if a statement that is not the last of a script reads an Arrow table.
            for statement in database.extract_statements(VIEWS.read_text()):
                database.execute(statement.query)
            yield database
    except duckdb.Error as error:
        raise InputError(" ".join(str(error).partition("\n\nLINE ")[0].split())) from None


def _create_view(database: duckdb.DuckDBPyConnection, name: str, files: list[Path], schema: pa.Schema) -> None:
    database.register(f"{name}_columns", schema.empty_table())  # It has those that older files lack.
    sources = [f"FROM {name}_columns"]
    if files:
        paths = [glob.escape(str(file.resolve())) for file in files]
        database.read_parquet(paths, hive_partitioning=False, union_by_name=True).create_view(f"{name}_files")
        sources.append(f"FROM {name}_files")
    database.execute(f"CREATE VIEW {name} AS {' UNION ALL BY NAME '.join(sources)}")


def records(database: duckdb.DuckDBPyConnection, query: str, *parameters: object) -> list[dict[str, Any]]:
    result = database.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def select(database: duckdb.DuckDBPyConnection, query: str) -> duckdb.DuckDBPyConnection:
    """Runs one statement that only reads."""
    try:
        query.encode()
    except UnicodeEncodeError:
        raise InputError("the query is not UTF-8 text") from None
    statements = database.extract_statements(query)
    reading = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
    if len(statements) != 1 or statements[0].type not in reading:
        raise InputError("the query must be one SELECT (or DESCRIBE or SHOW) on tables such as jobs and calls")
    return database.execute(query)
