"""The processes that read profiles. They never touch the store, so nothing is left half done when one dies."""

import multiprocessing
import os
import resource
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timezone
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

from ipm.base.errors import InputError, cause_of
from ipm.base.scratch import path_of
from ipm.base.text import printable
from ipm.launch import spool
from ipm.launch.recovery import recovered
from ipm.model.absent import MISSING
from ipm.model.profile import Profile
from ipm.readers import read_profile
from ipm.workload.access import true_owner
from ipm.workload.holdings import Keys
from ipm.workload.identity import Digests, digests, run_key
from ipm.workload.sources import Source, source_at, stamp_of
from ipm.workload.store import Record
from ipm.workload.summary import diagnosis, summary

LAST_PART_WAIT_S = 3600  # A part that is missing for this long after the newest one is taken never to come.
MOST_BYTES_WITH_SAMPLES = 20_000_000  # Samples take ten times as long to read as the rest of a profile.
LEAST_MEMORY_BYTES = 2 << 30
CHANGED = "it changed while it was read"
_stored: Keys = Keys([])


class Outcome(NamedTuple):
    """One of the first four is set."""

    record: Record | None = None
    fault: str | None = None
    known_as: str | None = None  # the digest under which the store has the job
    is_waiting: bool = False  # for more parts
    notes: tuple[str, ...] = ()


@contextmanager
def workers(count: int, stored: Keys) -> Iterator[ProcessPoolExecutor]:
    """Forked, so that they share the modules and keys that are already in memory."""
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (stored,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _start(stored: Keys) -> None:
    global _stored
    _stored = stored
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _limit_memory()
    threading.Thread(target=_end_with, args=(multiprocessing.parent_process(),), daemon=True).start()


def _limit_memory() -> None:
    """A file that needs more than half of the machine is then skipped, where the kernel would end the whole run."""
    half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (max(half, LEAST_MEMORY_BYTES), hard))


def _end_with(parent: BaseProcess) -> None:
    """A pool's workers would otherwise wait for ever on a parent that was killed."""
    parent.join()
    os._exit(1)


def read_jobs(sources: list[Source], diagnose: bool) -> list[Outcome]:
    outcomes = []
    for source in sources:
        try:
            outcomes.append((_read_parts if source.is_parts else _read_file)(source, diagnose))
        except Exception as error:  # One odd file must not keep a centre's other jobs out.
            cause = cause_of(error).removeprefix(printable(f"{source.path}: "))
            outcomes.append(Outcome(fault=f"{source.path}: {cause}"))
    return outcomes


def _read_file(source: Source, diagnose: bool) -> Outcome:
    """Its owner may swap it for a FIFO or a link at any moment, so all is read from the one file that was opened."""
    try:
        descriptor = os.open(source.path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    with os.fdopen(descriptor, "rb") as file:
        if stamp_of(source.paths, [status := os.fstat(descriptor)]) != source.stamp:
            raise InputError(CHANGED)
        keys = digests(opened := Path(path_of(file)))
        try:
            profile = _known(keys) or read_profile(opened, samples=source.size <= MOST_BYTES_WITH_SAMPLES)
        except InputError as error:
            raise InputError(str(error).removeprefix(f"{opened}: ")) from None
    return profile if isinstance(profile, Outcome) else _new(source, status, profile, keys, diagnose)


def _read_parts(source: Source, diagnose: bool) -> Outcome:
    folders = list(map(Path, source.paths))
    status = folders[0].lstat()
    parts = [part for folder in folders for part in spool.files(folder)]
    is_recent = time.time() - max(path.lstat().st_mtime for path in parts or folders) < LAST_PART_WAIT_S
    if is_recent and not parts:
        return Outcome(is_waiting=True)
    with recovered(folders) as (profile, notes):
        if is_recent and MISSING in profile.job.absent.by_reason():
            return Outcome(is_waiting=True)
        keys = digests(profile.path)
    return _known(keys) or _new(source, status, profile, keys, diagnose)._replace(notes=tuple(notes))


def _known(keys: Digests) -> Outcome | None:
    return next((Outcome(known_as=key) for key in keys if key in _stored), None)


def _new(source: Source, status: os.stat_result, profile: Profile, keys: Digests, diagnose: bool) -> Outcome:
    if source_at(*source.paths).stamp != source.stamp:
        raise InputError(CHANGED)
    if profile.is_running:
        raise InputError("the job was still running, and would count twice once it ends")
    record = summary(profile) | {"job": keys.job, "content_key": keys.content, "run_key": run_key(profile.job)}
    record |= {"path": os.fsencode(source.path).decode(errors="backslashreplace"), "file_stamp": source.stamp}
    if owner := true_owner(status):
        record |= {"username": owner, "user_wrote_at": datetime.fromtimestamp(status.st_ctime, timezone.utc)}
    return Outcome(record | diagnosis(profile) if diagnose else record)
