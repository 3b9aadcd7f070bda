"""The processes that read profiles. They never touch the store, so nothing is left half done when one dies."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

from ipm.base.errors import InputError
from ipm.readers import read_profile
from ipm.readers.job_totals import read_job_totals
from ipm.workload.sources import file_stamp, job_key
from ipm.workload.store import Keys, Record
from ipm.workload.summary import diagnosis, summary

_stored_jobs: Keys = Keys([])


class Outcome(NamedTuple):
    """With neither a record nor a fault, the job is in the store already."""

    record: Record | None = None
    fault: str | None = None


@contextmanager
def workers(count: int, stored_jobs: Keys) -> Iterator[ProcessPoolExecutor]:
    """Forked, so that they share the modules and keys that are already in memory."""
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (stored_jobs,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _start(stored_jobs: Keys) -> None:
    global _stored_jobs
    _stored_jobs = stored_jobs
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(multiprocessing.parent_process(),), daemon=True).start()


def _end_with(parent: BaseProcess) -> None:
    """A pool's workers would otherwise wait for ever on a parent that was killed."""
    parent.join()
    os._exit(1)


def read_jobs(files: list[tuple[str, str]], diagnose: bool) -> list[Outcome]:
    """`files` holds each one's path and stamp."""
    outcomes = []
    for path, stamp in files:
        try:
            outcomes.append(Outcome(_read_job(path, stamp, diagnose)))
        except InputError as error:
            outcomes.append(Outcome(fault=str(error)))
        except Exception as error:  # One odd file must not keep a centre's other jobs out.
            outcomes.append(Outcome(fault=f"{path}: cannot read it: {getattr(error, 'strerror', None) or error}"))
    return outcomes


def _read_job(path: str, stamp: str, diagnose: bool) -> Record | None:
    key = job_key(path)
    if key in _stored_jobs:
        return None
    totals = read_job_totals(path)
    if file_stamp(path, Path(path).stat()) != stamp:
        raise InputError(f"{path}: it changed while it was read")
    if totals.running:
        raise InputError(f"{path}: the job was still running, and would count twice once it ends")
    shown_path = os.fsencode(path).decode(errors="backslashreplace")
    record = summary(totals) | {"job": key, "path": shown_path, "file_stamp": stamp}
    return record | diagnosis(read_profile(path)) if diagnose else record
