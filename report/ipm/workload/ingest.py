"""Adding profiles to a store."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ipm.base.errors import InputError, cause_of
from ipm.base.progress import progress
from ipm.base.text import counted
from ipm.workload.holdings import Holdings, fullness, is_same_run
from ipm.workload.sources import Source, job_paths, source_at
from ipm.workload.store import Record, Store, writing
from ipm.workload.workers import Outcome, read_jobs, workers

# A worker takes a chunk of files at a time; a batch of jobs becomes one Parquet file.
CHUNK_FILES, CHUNK_BYTES, CHUNKS_PER_WORKER = 50, 2 << 20, 4
BATCH_JOBS, BATCH_CALLS, BATCH_SECONDS = 2500, 100_000, 60
# Findings cost more than all the rest, so only the jobs that the page could show get them unasked.
DIAGNOSED_JOBS, DIAGNOSED_APPLICATIONS = 25, 50
Say = Callable[[str], None]


@dataclass
class Tally:
    added: int = 0
    known: int = 0
    skipped: int = 0
    completed: int = 0  # jobs whose partial profile gave way to a fuller one
    waiting: int = 0  # jobs that may still be writing their parts
    stored: int = 0  # all the jobs in the store

    @property
    def handled(self) -> int:
        return self.added + self.known + self.skipped + self.completed + self.waiting

    def __str__(self) -> str:
        lines = [
            f"Added {counted(self.added, 'job')}; {self.known:,} already in; {counted(self.skipped, 'bad file')} "
            f"skipped. The store holds {counted(self.stored, 'job')}."
        ]
        if self.completed:
            lines.append(f"For {counted(self.completed, 'job')}, a fuller profile replaced a partial one.")
        if self.waiting:
            lines.append(
                f"Left for later: {counted(self.waiting, 'job')} whose ranks may still be writing their parts."
            )
        return "\n".join(lines)


def add(
    folder: Path, paths: list[Path], processes: int, all_findings: bool, say: Say, group: int | None = None
) -> Tally:
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises where a folder is closed to us)
            raise InputError(f"{path}: no such file or folder")
    with writing(folder, group) as store, progress("adding profiles") as update:
        total = sum(1 for _ in job_paths(paths, lambda _: None))
        holdings, processes = Holdings(store), max(min(processes, total), 1)
        try:
            with workers(processes, holdings.digests) as pool:
                adder = Adder(store, holdings, pool, say, lambda done: update(done, total))
                chunk_files = min(total // (processes * CHUNKS_PER_WORKER) + 1, CHUNK_FILES)
                chunks = _chunks(adder.new_sources(paths), chunk_files)
                adder.run(chunks, processes * CHUNKS_PER_WORKER, all_findings)
        except BrokenProcessPool:
            raise InputError("a worker was killed, perhaps for lack of memory; try fewer --processes") from None
    return adder.tally


def _chunks(sources: Iterable[Source], most: int) -> Iterator[list[Source]]:
    chunk: list[Source] = []
    size = 0
    for source in sources:
        chunk.append(source)
        size += source.size
        if len(chunk) == most or size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


class Adder:
    def __init__(
        self, store: Store, holdings: Holdings, pool: Executor, say: Say, on_progress: Callable[[int], None]
    ) -> None:
        self.store, self.holdings, self.pool, self.say, self.on_progress = store, holdings, pool, say, on_progress
        self.tally = Tally(stored=holdings.jobs)
        self.batch = Batch()

    def run(self, chunks: Iterator[list[Source]], most_pending: int, all_findings: bool) -> None:
        pending: deque[tuple[list[Source], Future[list[Outcome]]]] = deque()
        while True:
            while len(pending) < most_pending and (chunk := next(chunks, None)):
                pending.append((chunk, self.pool.submit(read_jobs, chunk, all_findings)))
            if not pending:
                break
            sources, outcomes = pending.popleft()
            for source, outcome in zip(sources, outcomes.result(), strict=True):
                self.take(source, outcome)
                self.on_progress(self.tally.handled)
            if self.batch.is_due():
                self.commit()
        self.commit()

    def new_sources(self, named: list[Path]) -> Iterator[Source]:
        for paths in job_paths(named, self.skip):
            try:
                source = source_at(*paths)
            except (OSError, InputError) as error:
                self.skip(cause_of(error))
                continue
            if source.stamp in self.holdings.stamps:
                self.tally.known += 1
                self.on_progress(self.tally.handled)
            else:
                yield source

    def skip(self, fault: str) -> None:
        self.tally.skipped += 1
        self.say(f"skipped {fault}")

    def take(self, source: Source, outcome: Outcome) -> None:
        for note in outcome.notes:
            self.say(f"{source.path}: {note}")
        if outcome.fault:
            self.skip(outcome.fault)
        elif outcome.known_as:
            self.take_copy(source, outcome.known_as)
        elif outcome.record is None:
            self.tally.waiting += 1
        elif outcome.record["content_key"] in self.holdings.digests:
            self.take_copy(source, outcome.record["content_key"])
        elif not self.weigh_against_same_run(source, outcome.record):
            self.tally.added += 1
            self.holdings.add(outcome.record)
            self.batch.add(source, outcome.record)

    def take_copy(self, source: Source, key: str) -> None:
        self.tally.known += 1
        self.batch.copies.append((source.stamp, key))

    def weigh_against_same_run(self, source: Source, record: Record) -> bool:
        """If the store has another profile of the same run, keeps the fuller one and returns True."""
        if not self.holdings.may_have_other_profile(record):
            return False
        self.commit()
        if not (found := self.store.find(record["run_key"], partial(is_same_run, record))):
            return False
        file, stored = found
        if fullness(record) <= fullness(stored):
            self.take_copy(source, record["run_key"])
            return True
        self.store.replace(file, stored["job"], _diagnosed(self.pool.submit(read_jobs, [source], True), record))
        self.holdings.add(record)
        self.batch.copies.append((stored["file_stamp"], record["run_key"]))
        self.tally.completed += 1
        return True

    def commit(self) -> None:
        batch, self.batch = self.batch, Batch()
        if batch.records:
            batch.diagnose(self.pool)
            self.store.append(list(batch.records.values()))
            self.holdings.pack()
            self.tally.stored += len(batch.records)
        if batch.copies:
            self.store.note_copies(batch.copies)


def _diagnosed(reading: Future[list[Outcome]], record: Record) -> Record:
    """A file that has changed since it was first read keeps its first record."""
    return reading.result()[0].record or record


class Batch:
    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        self.sources: dict[str, Source] = {}
        self.copies: list[tuple[str, str]] = []  # as Store.copies gives them
        self.calls = 0
        self.due = time.monotonic() + BATCH_SECONDS

    def add(self, source: Source, record: Record) -> None:
        self.records[record["job"]], self.sources[record["job"]] = record, source
        self.calls += len(record["calls"])

    def is_due(self) -> bool:
        return len(self.records) >= BATCH_JOBS or self.calls >= BATCH_CALLS or time.monotonic() > self.due

    def diagnose(self, pool: Executor) -> None:
        """Reads the most wasteful jobs once more, for their findings."""
        jobs = [job for job in self.most_wasteful() if not self.records[job]["diagnosed"]]
        again = [pool.submit(read_jobs, [self.sources[job]], True) for job in jobs]
        for job, reading in zip(jobs, again, strict=True):
            self.records[job] = _diagnosed(reading, self.records[job])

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
    return float(record["waste_hours"])
