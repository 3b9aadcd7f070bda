"""Collects <task> elements into a Profile, giving all that its rows name one number for all ranks."""

import math
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from ipm.base.errors import InputError
from ipm.model.parts import CALC
from ipm.model.profile import (
    NO_REGION,
    NONE,
    Calling,
    Communicator,
    Files,
    Job,
    LastStack,
    Profile,
    Rows,
    Tasks,
    Timeline,
)
from ipm.readers.absent import rank_runs, read_absent
from ipm.readers.communicators import CommunicatorReader, of_all_ranks
from ipm.readers.frames import FrameReader, TaskFrames
from ipm.readers.header import Header
from ipm.readers.module_tables import ModuleTableReader
from ipm.readers.regions import MOST_SECONDS, RegionReader
from ipm.readers.rows import FUNC, HENT, RowReader, TaskIds
from ipm.readers.samples import SampleReader
from ipm.readers.traffic import RECEIVED, SENT, TrafficReader
from ipm.readers.unfinished import with_last_readings, with_unfinished_accesses
from ipm.readers.unstated import may_lack_rows, mend_ipm2_rows, states_parts, with_derived
from ipm.readers.xml.native import Piece
from ipm.readers.xml.to_columns import Columns, Numbering

BULKS = (HENT, FUNC, SENT, RECEIVED)
MOST_RANKS = 1 << 24
_TASK_TYPES: dict[str, type] = {"rank": np.int32, "host": np.int32, "state": object}
_TASK_TYPES |= dict.fromkeys(
    ("start", "wall_s", "memory_bytes", "init_s", "paused_s", "system_s", "queued_s"), np.float64
)
_TASK_TYPES |= {"call_cost_s": np.float64, "idle_s": np.float64, "threads": np.int32, "omp_threads": np.int32}
_TASK_TYPES |= {"host_cpus": np.int32, "host_gpus": np.int32}
_FILE_TYPES: dict[str, type] = dict.fromkeys(("reads", "bytes_read", "writes", "bytes_written", "metas"), np.int64)
_FILE_TYPES |= dict.fromkeys(("read_s", "write_s", "meta_s"), np.float64)
_NOTHING: Any = {}


class ProfileBuilder:
    def __init__(self, path: Path, header: Header) -> None:
        self.path, self.header = path, header
        self.job: dict[str, Any] = {}
        self.hosts, self.sites, self.paths = Numbering(), Numbering(), Numbering()
        self.frames = FrameReader(header)
        self.communicators = CommunicatorReader()
        self.samples = SampleReader()
        self.regions = RegionReader(list(header.parts))
        self.rows = RowReader()
        self.traffic = TrafficReader()
        self.module_tables: dict[str, ModuleTableReader] = {}
        self.tasks = Columns(_TASK_TYPES)
        self.files = Columns({"rank": np.int32, "file": np.int32} | _FILE_TYPES)
        self.timelines: dict[int, Timeline] = {}
        self.calling: list[Calling] = []
        self.last_stacks: dict[int, LastStack] = {}
        self.lost: Counter[str] = Counter()
        self.stray_exits: dict[int, str] = {}
        self.ranks: set[int] = set()
        self.without_traffic: list[int] = []

    def add_tasks(self, tasks: list[Element], piece: Piece) -> None:
        for task in tasks:
            self._add_task(task)
        self.rows.read(piece)
        self.traffic.read(piece)

    def _add_task(self, task: Element) -> None:
        rank = _new_rank(task, self.ranks)
        self.ranks.add(rank)
        children = {child.tag: child for child in task}
        self.job = self.job or _job_facts(task, children)
        regions = self.regions.read(rank, task, children)
        frames = self.frames.of_task(task, children)
        site_of = partial(self._site, frames)
        sites = {site.get("id", ""): site_of(site.get("frames", "")) for site in children.get("sites", ())}
        listing = children.get("communicators")
        communicators = {} if listing is None else self.communicators.read(rank, listing, site_of)
        ids = TaskIds(rank, regions.ids, sites, self._read_files(rank, children), communicators)
        for tree in task.findall("samples"):
            self.samples.read(rank, regions.ids, frames, tree)
        if "hash" in children:
            self.rows.expect_rows(ids, children["hash"])
        perf = children["perf"].attrib if "perf" in children else ()
        if may_lack_rows(perf, children):
            self.rows.expect_totals(rank, regions.elements)
        if "traffic" in children:
            self.traffic.expect(ids, children["traffic"])
        elif not states_parts(perf):
            self.without_traffic.append(rank)
        self._read_task(rank, task, children, regions.wall_s)
        if "timeline" in children:
            self.timelines[rank] = _timeline(children["timeline"], self.header)
        for calling in task.findall("calling"):
            self.calling.append(_calling(ids, calling, self.header))
            self.rows.add_unfinished(ids, calling, self.calling[-1])
        if "stack" in children:
            self.last_stacks[rank] = self._read_stack(children["stack"])
        for table in task.findall("table"):
            if (name := table.get("name", "").strip().lower()) not in self.module_tables:
                self.module_tables[name] = ModuleTableReader(rank, table)
            self.module_tables[name].read(rank, regions.ids, table)
        for lost in task.findall("lost"):
            self.lost[lost.get("what", "")] += int(lost.get("count", "1"))
        if "stray_exit" in children:
            self.stray_exits[rank] = children["stray_exit"].get("label", "")

    def _read_task(self, rank: int, task: Element, children: dict[str, Element], wall_s: float) -> None:
        perf = dict(children.get("perf", _NOTHING).items())
        self.tasks.append(
            rank,
            self.hosts[_text(children, "host") or "unknown"],
            task.get("state", "finished"),
            task.get("stamp_init", math.nan),
            wall_s,
            float(perf.get("gbyte", 0)) * 2**30 or math.nan,
            perf.get("init_s", math.nan),
            perf.get("paused_s", 0),
            perf.get("stime", math.nan),
            perf.get("queued_s", math.nan),
            perf.get("call_cost_s", math.nan),
            children.get("idle", _NOTHING).get("seconds", math.nan),
            perf.get("threads", 1),
            perf.get("omp_num_threads", 1),
            _allocated(children, "cpus"),
            _allocated(children, "gpus"),
        )

    def _site(self, frames: TaskFrames, words: str) -> int:
        known = frames.known_sites
        if words not in known:
            known[words] = self.sites[tuple(map(frames.caller, words.split()))] if words.strip() else NONE
        return known[words]

    def _read_stack(self, stack: Element) -> LastStack:
        """It numbers its binaries for itself."""
        frames = self.frames.of_task(stack, {child.tag: child for child in stack})
        callers = tuple(map(frames.caller, stack.get("frames", "").split()))
        return LastStack(float(stack.get("time_s", 0)), callers, stack.get("why", ""))

    def _read_files(self, rank: int, children: dict[str, Element]) -> dict[str, int]:
        ids = {}
        for file in children.get("files", ()):
            ids[file.get("id", "")] = number = self.paths[file.get("path", "")]
            self.files.append(rank, number, *(file.get(name, 0) for name in _FILE_TYPES))
        return ids

    def finish(self, root: Element) -> Profile:
        tasks = Tasks(**self.tasks.finish())
        tasks = tasks.where(tasks.rank.argsort())
        times, counters = self.regions.finish()
        rows = self.rows.finish()
        sent, received = self.traffic.finish()
        ranks = max(self.job.pop("ranks"), int(tasks.rank[-1]) + 1)
        calls = list(map(self.header.call, self.rows.calls))
        if self.header.format == 0:
            rows = mend_ipm2_rows(rows, calls, ranks)
        # A profile that does not state its size still names its ranks' peers.
        ranks = max(ranks, *(int(peers.max(initial=0)) + 1 for peers in (rows.peer, sent.dest, received.source)))
        for call in self.calling:
            ranks = max(ranks, call.peer + 1, *(run[-1] + 1 for run in call.members))
        job = self._finish_job(root, tasks, ranks)
        rows, communicators = self._finish_communicators(rows, ranks)
        profile = Profile(
            path=self.path,
            job=job,
            parts=self.header.parts,
            hosts=list(self.hosts),
            regions=self.regions.regions,
            calls=calls,
            sites=list(self.sites),
            paths=list(self.paths),
            communicators=communicators,
            tasks=tasks,
            times=times,
            counters=counters,
            rows=rows,
            sent=sent,
            received=received,
            files=Files(**self.files.finish()),
            samples=self.samples.finish(list(self.frames.numbers)),
            timelines=self.timelines,
            calling=self.calling,
            last_stacks=self.last_stacks,
            module_tables={name: reader.finish() for name, reader in self.module_tables.items()},
            lost=dict(self.lost),
            stray_exits=self.stray_exits,
        )
        return with_last_readings(with_unfinished_accesses(with_derived(profile, self.without_traffic)))

    def _finish_communicators(self, rows: Rows, ranks: int) -> tuple[Rows, list[Communicator]]:
        """Also gives the rows and the calls under way their positions in the result."""
        found, positions = self.communicators.finish()
        if any(not 0 < it.size <= 2 * MOST_RANKS or max(run[-1] for run in it.members) >= ranks for it in found):
            raise ValueError("a <communicator> has a size or a member that cannot be")
        if found:
            self.calling = [it._replace(communicator=int(positions[it.communicator])) for it in self.calling]
            return replace(rows, communicator=positions[rows.communicator]), found
        is_whole = rows.comm_size == ranks
        self.calling = [it._replace(communicator=0) if it.comm_size == ranks else it for it in self.calling]
        if not is_whole.any() and all(it.comm_size != ranks for it in self.calling):
            return rows, []
        return replace(rows, communicator=np.where(is_whole, 0, rows.communicator)), [of_all_ranks(ranks)]

    def _finish_job(self, root: Element, tasks: Tasks, ranks: int) -> Job:
        if ranks > MOST_RANKS:
            raise ValueError(f"it names a peer of rank {ranks - 1:,}")
        absent = read_absent(root, self.ranks, ranks)
        return Job(
            format=self.header.format,
            ranks=ranks,
            start=float(np.fmin.reduce(tasks.start)),
            wall_s=float(tasks.wall_s.max()),
            partial=root.get("partial") == "1" or bool(absent),
            absent=absent,
            **self.job,
        )


def _new_rank(task: Element, earlier: set[int]) -> int:
    rank = int(task.get("mpi_rank", len(earlier)))
    if rank in earlier:
        raise ValueError(f"rank {rank} appears twice")
    if not 0 <= rank < MOST_RANKS or int(task.get("mpi_size", 0)) > MOST_RANKS:
        raise InputError(f"the job is too large, or damaged: ranks run from 0 to {MOST_RANKS - 1:,}")
    return rank


def _text(children: dict[str, Element], tag: str) -> str:
    return (children[tag].text or "").strip() if tag in children else ""


def _allocated(children: dict[str, Element], name: str) -> str:
    """The text is a variable's, which the user may have set to anything."""
    text: str = children.get("job", _NOTHING).get(name, "")
    return text if text.isascii() and text.isdecimal() and len(text) < 7 else "0"


def _script(children: dict[str, Element]) -> str:
    """IPM 2 has no <mpi_library>, and its `code` names nothing."""
    code = children.get("job", _NOTHING).get("code", "") if "mpi_library" in children else ""
    return "" if code == children.get("cmdline", _NOTHING).get("realpath", "").rpartition("/")[2] else code


def _job_facts(task: Element, children: dict[str, Element]) -> dict[str, Any]:
    variables = (element.text or "" for element in task.findall("env"))
    return {
        "ipm_version": task.get("ipm_version", "unknown"),
        "cookie": task.get("cookie", "nocookie"),
        "job_id": _text(children, "job") or "unknown",
        "username": task.get("username", "unknown"),
        "allocation": task.get("allocationname", task.get("groupname", "unknown")),
        **{name: children.get("job", _NOTHING).get(name, "") for name in ("partition", "step", "array_task")},
        "program": children.get("cmdline", _NOTHING).get("realpath", ""),
        "script": _script(children),
        "command": _text(children, "cmdline"),
        "machine": children.get("host", _NOTHING).get("mach_info", "unknown"),
        "mpi_library": _text(children, "mpi_library"),
        "settings": tuple(variable for variable in variables if variable.startswith("IPM_")),
        "ranks": int(task.get("mpi_size", 0)),
    }


def _timeline(element: Element, header: Header) -> Timeline:
    lists = {part: (element.findtext(part) or "").split() for part in header.parts if part != CALC}
    length = max(map(len, lists.values()))
    step_s = float(element.get("step_s", 0))
    if step_s > MOST_SECONDS:
        raise ValueError("a <timeline> has no valid step_s")
    padded = np.array([bins + ["0"] * (length - len(bins)) for bins in lists.values()], np.int64)
    return Timeline(step_s, dict(zip(lists, padded, strict=True)))


def _calling(ids: TaskIds, element: Element, header: Header) -> Calling:
    return Calling(
        rank=ids.rank,
        call=header.call(element.get("call", "")),
        peer=int(element.get("orank", NONE)),
        region=ids.regions.get(element.get("region", ""), NO_REGION),
        site=ids.sites.get(element.get("callsite", ""), NONE),
        thread=int(element.get("tid", 0)),
        seconds=float(element.get("seconds", 0)),
        comm_size=int(element.get("comm_size", 0)),
        members=rank_runs(element.get("members", "")),
        communicator=ids.communicators.get(element.get("comm", ""), NONE),
    )
