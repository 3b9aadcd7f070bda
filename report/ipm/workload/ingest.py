"""Adding profiles to a store."""

import os
import stat
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path

from ipm.base.errors import InputError
from ipm.base.progress import progress
from ipm.workload.sources import file_stamp, profile_paths
from ipm.workload.store import Record, Store, writing
from ipm.workload.workers import Outcome, read_jobs, workers

# A worker takes a chunk of files at a time; a batch of jobs becomes one Parquet file.
CHUNK_FILES, CHUNK_BYTES, CHUNKS_PER_WORKER = 50, 2 << 20, 4
BATCH_JOBS, BATCH_CALLS, BATCH_SECONDS = 2500, 100_000, 60
# Findings cost several times all the rest, so only the jobs that the page could show get them unasked.
DIAGNOSED_JOBS, DIAGNOSED_APPLICATIONS = 25, 50
File = tuple[str, str]  # path and stamp


@dataclass
class Tally:
    added: int = 0
    known: int = 0
    skipped: int = 0
    stored: int = 0  # all the jobs in the store


def add(folder: Path, paths: list[Path], processes: int, all_findings: bool, on_skip: Callable[[str], None]) -> Tally:
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises where a folder is closed to us)
            raise InputError(f"{path}: no such file or folder")
    with writing(folder) as store, progress("adding profiles") as update:
        total = sum(1 for _ in profile_paths(paths))
        adder = Adder(store, on_skip, lambda done: update(done, total))
        processes = max(min(processes, total), 1)
        try:
            with workers(processes, adder.jobs) as pool:
                chunk_files = min(total // (processes * CHUNKS_PER_WORKER) + 1, CHUNK_FILES)
                adder.run(pool, adder.new_chunks(paths, chunk_files), processes * CHUNKS_PER_WORKER, all_findings)
        except BrokenProcessPool:
            raise InputError("a worker was killed, perhaps for lack of memory; try fewer --processes") from None
    return adder.tally


class Adder:
    def __init__(self, store: Store, on_skip: Callable[[str], None], on_progress: Callable[[int], None]) -> None:
        self.store, self.on_skip, self.on_progress = store, on_skip, on_progress
        self.jobs, self.stamps = store.keys("job"), store.keys("file_stamp")
        self.tally = Tally(stored=len(self.jobs))
        self.batch = Batch()

    def run(self, pool: Executor, chunks: Iterator[list[File]], most_pending: int, all_findings: bool) -> None:
        pending: deque[tuple[list[File], Future[list[Outcome]]]] = deque()
        while True:
            while len(pending) < most_pending and (chunk := next(chunks, None)):
                pending.append((chunk, pool.submit(read_jobs, chunk, all_findings)))
            if not pending:
                break
            files, outcomes = pending.popleft()
            for file, outcome in zip(files, outcomes.result(), strict=True):
                self.take(file, outcome)
            if self.batch.is_due():
                self.commit(pool)
        self.commit(pool)

    def new_chunks(self, paths: list[Path], chunk_files: int) -> Iterator[list[File]]:
        chunk: list[File] = []
        size = 0
        for path in profile_paths(paths, self.skip_unreadable):
            try:
                status = os.stat(path)  # noqa: PTH116 (a Path costs more than the stat)
            except OSError as error:
                self.skip_unreadable(error)
                continue
            file = (path, file_stamp(path, status))
            if not stat.S_ISREG(status.st_mode):
                self.take(file, Outcome(fault=f"{path}: not a regular file"))
            elif file[1] in self.stamps:
                self.take(file, Outcome())
            else:
                chunk.append(file)
                size += status.st_size
                if len(chunk) == chunk_files or size >= CHUNK_BYTES:
                    yield chunk
                    chunk, size = [], 0
        if chunk:
            yield chunk

    def skip_unreadable(self, error: OSError) -> None:
        self.take((error.filename, ""), Outcome(fault=f"{error.filename}: cannot read it: {error.strerror}"))

    def take(self, file: File, outcome: Outcome) -> None:
        record, tally = outcome.record, self.tally
        if outcome.fault:
            tally.skipped += 1
            self.on_skip(outcome.fault)
        elif record is None or record["job"] in self.jobs or record["job"] in self.batch.records:
            tally.known += 1
        else:
            tally.added += 1
            self.batch.add(file, record)
        self.on_progress(tally.added + tally.known + tally.skipped)

    def commit(self, pool: Executor) -> None:
        batch, self.batch = self.batch, Batch()
        if batch.records:
            batch.diagnose(pool)
            self.store.append(list(batch.records.values()))
            self.jobs.update(batch.records)
            self.tally.stored = len(self.jobs)


class Batch:
    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        self.files: dict[str, File] = {}
        self.calls = 0
        self.due = time.monotonic() + BATCH_SECONDS

    def add(self, file: File, record: Record) -> None:
        self.records[record["job"]], self.files[record["job"]] = record, file
        self.calls += len(record["calls"])

    def is_due(self) -> bool:
        return len(self.records) >= BATCH_JOBS or self.calls >= BATCH_CALLS or time.monotonic() > self.due

    def diagnose(self, pool: Executor) -> None:
        """Reads the most wasteful jobs once more, for their findings."""
        jobs = [job for job in self.most_wasteful() if not self.records[job]["diagnosed"]]
        again = [pool.submit(read_jobs, [self.files[job]], True) for job in jobs]
        for job, outcomes in zip(jobs, again, strict=True):
            self.records[job] = outcomes.result()[0].record or self.records[job]

    def most_wasteful(self) -> set[str]:
        """The worst jobs, and the worst job of each of the worst applications."""
        ranked = sorted(self.records.values(), key=lambda record: (-waste(record), record["job"]))
        worst_job = {record["application"]: record["job"] for record in reversed(ranked)}
        wasted: dict[str, float] = dict.fromkeys(worst_job, 0.0)
        for record in ranked:
            wasted[record["application"]] += waste(record)
        applications = sorted(wasted, key=wasted.__getitem__, reverse=True)[:DIAGNOSED_APPLICATIONS]
        return {record["job"] for record in ranked[:DIAGNOSED_JOBS]} | {worst_job[name] for name in applications}


def waste(record: Record) -> float:
    return float(record["mpi_hours"] + record["io_hours"] + record["lbst_hours"])
