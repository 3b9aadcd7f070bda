"""The store on disk.

A job is one Parquet row with its calls nested in it, so a single rename adds a batch of jobs whole, and any engine
that reads the folder, at any moment, sees each job once. Engines pass over names that start with `_` or `.`.
"""

import fcntl
import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ipm.base.errors import InputError
from ipm.base.output import write_file

FORMAT = 1
FORMAT_FILE = "_format.json"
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
    }
)


class Keys:
    """A set of 32-character keys that takes 32 bytes for each, since a centre has millions of jobs."""

    def __init__(self, batches: Iterable[list[str]]) -> None:
        self._sorted = np.concatenate([np.array(batch, "S32") for batch in batches] or [np.array([], "S32")])
        self._sorted.sort()

    def __contains__(self, key: str) -> bool:
        at = self._sorted.searchsorted(key.encode())
        return bool(at < len(self._sorted) and self._sorted[at] == key.encode())

    def __len__(self) -> int:
        return len(self._sorted)

    def update(self, keys: Iterable[str]) -> None:
        new = np.array(sorted(keys), "S32")
        self._sorted = np.insert(self._sorted, self._sorted.searchsorted(new), new)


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
        if version != FORMAT:
            raise InputError(f"the store {folder} has format {version}, and this ipm knows {FORMAT}; use a newer ipm")

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("jobs/[!._]*.parquet"))

    def contents(self) -> list[Path]:
        return [self.folder / FORMAT_FILE, *self.files()]

    def keys(self, column: str) -> Keys:
        return Keys(_column(file, column) for file in self.files())

    def append(self, records: list[Record]) -> None:
        """Only for the writer that `writing` let in."""
        jobs = self.folder / "jobs"
        jobs.mkdir(exist_ok=True)
        with (jobs / DRAFT).open("wb") as draft:
            pq.write_table(pa.Table.from_pylist(records, SCHEMA), draft, compression="zstd")
            draft.flush()
            os.fsync(draft.fileno())
        (jobs / DRAFT).rename(jobs / f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}-{os.urandom(8).hex()}.parquet")


def _column(file: Path, name: str) -> list[str]:
    try:
        with file.open("rb") as opened:
            return list(pq.ParquetFile(opened).read([name], use_threads=False)[name].to_pylist())
    except (pa.ArrowException, OSError, KeyError) as error:
        raise InputError(f"cannot read {file} ({error}); if it is damaged, remove it and add its jobs again") from None


@contextmanager
def writing(folder: Path) -> Iterator[Store]:
    """Makes the store if need be, and admits one writer at a time. The lock ends with its process, even in a kill."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = [entry.name for entry in folder.iterdir() if not entry.name.startswith(".")]
        if names and FORMAT_FILE not in names:
            raise InputError(f"{folder} holds other files and is not a workload store; name the store first")
        with (folder / ".lock").open("ab") as lock:
            _wait_for(lock.fileno(), folder)
            if not (folder / FORMAT_FILE).exists():
                write_file(folder / FORMAT_FILE, json.dumps({"format": FORMAT}) + "\n")
            yield Store(folder)
    except FileExistsError:
        raise InputError(f"{folder} is a file and not a workload store; name the store first") from None
    except OSError as error:
        raise InputError(f"cannot write to the store {folder}: {error.strerror or error}") from None


def _wait_for(lock: int, folder: Path) -> None:
    """Unlike flock's, these locks work on NFS and do not pass to forked workers."""
    try:
        fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        print(f"ipm: waiting for another writer of {folder}", file=sys.stderr)
        fcntl.lockf(lock, fcntl.LOCK_EX)
