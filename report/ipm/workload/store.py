"""The store on disk.

A job is one Parquet row with its calls nested in it, so a single rename adds a batch of jobs whole, and any engine
that reads the folder, at any moment, sees each job once. Engines pass over names that start with `_` or `.`.
"""

import fcntl
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ipm.base.errors import InputError
from ipm.base.output import write_file
from ipm.workload.access import readers_of, restrict

FORMAT = 2
OLDEST_FORMAT = 1
FORMAT_FILE = "_format.json"
COPIES_FILE = "_copies.txt"
DRAFT = ".draft"
Record = dict[str, Any]  # one job, by the names in SCHEMA
HOURS = ("core_hours", "calc_hours", "mpi_hours", "io_hours", "lbst_hours")

_CALL = pa.struct(
    {"call": pa.string(), "size": pa.int64(), "count": pa.int64(), "bytes": pa.int64(), "seconds": pa.float64()}
)
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("job", "job_id", "application", "username", "allocation", "month"), pa.string()),
        "start": pa.timestamp("ms"),
        **dict.fromkeys(("ranks", "hosts", "cores"), pa.int64()),
        **dict.fromkeys(("wall_s", *HOURS), pa.float64()),
        **dict.fromkeys(("partial", "diagnosed"), pa.bool_()),
        **dict.fromkeys(("finding", "finding_text"), pa.string()),
        "finding_s": pa.float64(),
        **dict.fromkeys(("command", "ipm_version", "path", "file_stamp"), pa.string()),
        "calls": pa.list_(_CALL),
        # The first release wrote none of these, and they read as null in its files.
        "recorded_ranks": pa.int64(),
        **dict.fromkeys(("absent", "content_key", "run_key"), pa.string()),
        # Nor has a file of format 1 any of these.
        **dict.fromkeys(("partition", "step", "array_task", "mpi"), pa.string()),
        "gpus": pa.int64(),
        **dict.fromkeys(("used_cores", "idle_hours", "unseen_hours", "useful_hours", "waste_hours"), pa.float64()),
        **dict.fromkeys(("memory_bytes", "rank_memory_bytes"), pa.float64()),
        "user_wrote_at": pa.timestamp("ms"),  # null for a file of root or of the reader, whose claims are believed
        "causes": pa.list_(pa.struct({"cause": pa.string(), "hours": pa.float64()})),
        "libraries": pa.list_(
            pa.struct({"library": pa.string(), "own_hours": pa.float64(), "call_hours": pa.float64()})
        ),
    }
)
CHARGE_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("job_id", "shown_id", "leader", "username", "allocation", "partition", "state"), pa.string()),
        **dict.fromkeys(("start", "finish"), pa.timestamp("ms")),
        **dict.fromkeys(("elapsed_s", "cpus", "gpus", "billing"), pa.int64()),
    }
)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            version = json.loads((folder / FORMAT_FILE).read_bytes())["format"]
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{folder} is not a workload store; `ipm workload add STORE PATH` makes one") from None
        except OSError as error:
            raise InputError(f"cannot read the store {folder}: {error.strerror}") from None
        except (ValueError, KeyError, TypeError):
            raise InputError(f'{folder / FORMAT_FILE} is damaged; it should hold {{"format": {FORMAT}}}') from None
        if version not in range(OLDEST_FORMAT, FORMAT + 1):
            raise InputError(f"the store {folder} has format {version}, and this ipm knows {FORMAT}; use a newer ipm")
        self.format: int = version

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("jobs/[!._]*.parquet"))

    def charge_files(self) -> list[Path]:
        return sorted(self.folder.glob("charges/[!._]*.parquet"))

    def contents(self) -> list[Path]:
        return [self.folder / FORMAT_FILE, self.folder / COPIES_FILE, *self.files(), *self.charge_files()]

    def job_count(self) -> int:
        return sum(len(_read(file, ["partial"])) for file in self.files())

    def column(self, name: str) -> Iterator[list[Any]]:
        return (column for (column,) in self.columns(name))

    def columns(self, *names: str) -> Iterator[list[list[Any]]]:
        """Those of each file."""
        return ([column.to_pylist() for column in _read(file, names).columns] for file in self.files())

    def find(self, run_key: str, is_wanted: Callable[[Record], bool]) -> tuple[Path, Record] | None:
        """A job of that run, and its file. It reads the whole store, the newest file first."""
        for file in reversed(self.files()):
            if run_key in (keys := _read(file, ["run_key"])["run_key"].to_pylist()):
                table = _read(file, SCHEMA.names)
                records = (table.slice(at, 1).to_pylist()[0] for at, key in enumerate(keys) if key == run_key)
                if found := next(filter(is_wanted, records), None):
                    return file, found
        return None

    def copies(self) -> Iterator[list[tuple[str, str]]]:
        """Files that were read and whose jobs were there already: the stamp of each, and a key of its job."""
        with suppress(FileNotFoundError), (self.folder / COPIES_FILE).open(encoding="latin-1") as file:
            while lines := file.readlines(1 << 20):
                yield re.findall(r"([0-9a-f]{32}) ([0-9a-f]{32})\n", "".join(lines))

    # The rest is only for the writer that `writing` let in.

    def note_copies(self, copies: list[tuple[str, str]]) -> None:
        with (self.folder / COPIES_FILE).open("a") as file:
            file.writelines(f"{stamp} {key}\n" for stamp, key in copies)

    def append(self, records: list[Record]) -> None:
        name = f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}-{os.urandom(8).hex()}.parquet"
        _write(self.folder / "jobs" / name, pa.Table.from_pylist(records, SCHEMA))

    def note_charges(self, day: str, charges: list[Record]) -> None:
        """Of jobs that started on that day. They replace what an earlier import said of the same jobs."""
        file = self.folder / "charges" / f"{day}.parquet"
        earlier = _read(file, CHARGE_SCHEMA.names).to_pylist() if file.exists() else []
        merged = {(charge["job_id"], charge["start"]): charge for charge in (*earlier, *charges)}
        _write(file, pa.Table.from_pylist(list(merged.values()), CHARGE_SCHEMA))

    def replace(self, file: Path, job: str, record: Record) -> None:
        """One rename takes the old job out and puts the new one in."""
        others = [old for old in _read(file, SCHEMA.names).to_pylist() if old["job"] != job]
        _write(file, pa.concat_tables(pa.Table.from_pylist(records, SCHEMA) for records in (others, [record])))


def _read(file: Path, names: Sequence[str]) -> pa.Table:
    try:
        with file.open("rb") as opened:
            table = pq.ParquetFile(opened).read(list(names), use_threads=False)
    except MemoryError:
        raise
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot read {file} ({error}); if it is damaged, remove it and add its jobs again") from None
    return pa.table({name: table[name] if name in table.column_names else pa.nulls(len(table)) for name in names})


def _write(file: Path, table: pa.Table) -> None:
    file.parent.mkdir(exist_ok=True)
    with file.with_name(DRAFT).open("wb") as draft:
        pq.write_table(table, draft, compression="zstd")
        draft.flush()
        os.fsync(draft.fileno())
    file.with_name(DRAFT).rename(file)


@contextmanager
def writing(folder: Path, group: int | None = None) -> Iterator[Store]:
    """Makes the store if need be, and admits one writer at a time. The lock ends with its process, even in a kill."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = [entry.name for entry in folder.iterdir() if not entry.name.startswith(".")]
        if names and FORMAT_FILE not in names:
            raise InputError(f"{folder} holds other files and is not a workload store; name the store first")
        with (folder / ".lock").open("ab") as lock:
            _wait_for(lock.fileno(), folder)
            is_new = not (folder / FORMAT_FILE).exists()
            if is_new or group is not None:
                restrict(folder, group)
            with _umask_for(folder):
                # Format 2 only adds columns and files, so a store of format 1 needs nothing but the new number.
                if is_new or Store(folder).format < FORMAT:
                    write_file(folder / FORMAT_FILE, json.dumps({"format": FORMAT}) + "\n")
                yield Store(folder)
    except FileExistsError:
        raise InputError(f"{folder} is a file and not a workload store; name the store first") from None
    except OSError as error:
        raise InputError(f"cannot write to the store {folder}: {error.strerror or error}") from None


@contextmanager
def _umask_for(folder: Path) -> Iterator[None]:
    """A group that the store is open to must be able to read what is added."""
    readers, own = readers_of(folder), os.umask(0o027)
    if not readers or readers.group is None:
        os.umask(own)
    try:
        yield
    finally:
        os.umask(own)


def _wait_for(lock: int, folder: Path) -> None:
    """Unlike flock's, these locks work on NFS and do not pass to forked workers."""
    try:
        fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        print(f"ipm: waiting for another writer of {folder}", file=sys.stderr)
        fcntl.lockf(lock, fcntl.LOCK_EX)
