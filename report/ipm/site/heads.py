"""What the start of a profile says of its job, for finding one among many without reading them."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from ipm.base.errors import InputError
from ipm.base.scratch import path_of, scratch_file
from ipm.launch import spool
from ipm.readers.xml.source import ROOT, file_chunks
from ipm.site.slurm import JOB_ID

MOST_CHUNKS = 16


class Head(NamedTuple):
    job_id: str
    array_task: str
    step: str
    cookie: str
    program: str
    ranks: int
    start: float
    wall_s: float  # of its first rank
    state: str  # "finished", "running" or "dead"; "partial" if only some ranks are known to have finished

    @property
    def shown_id(self) -> str:
        """As sacct shows it."""
        return (self.array_task or self.job_id) + (f".{self.step}" if self.step else "")

    def is_of(self, wanted: str) -> bool:
        """`wanted` is a job, an array, one of its tasks, or a step."""
        words = JOB_ID.fullmatch(wanted)
        names = (self.job_id, self.array_task, self.array_task.partition("_")[0])
        if not words or words[3] not in (None, self.step):
            return False
        # The ranks of a component know its own id or, in a step that spans components, the first one's.
        return words[1] in names or bool(
            words[2] and words[1].isdecimal() and str(int(words[1]) + int(words[2])) in names
        )


def read_head(path: Path) -> Head | None:
    """None for what is no profile."""
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    seen: dict[str, Element] = {}
    try:
        for _, chunk in zip(range(MOST_CHUNKS), file_chunks(path), strict=False):
            parser.feed(chunk)
            for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                seen.setdefault(element.tag, element)
                if (event, element.tag) == ("end", "job"):
                    return _head(seen[ROOT], seen["task"], element)
    except (InputError, ParseError, KeyError, ValueError):
        pass
    return None


def head_of_spools(folders: Sequence[Path], cookie: str) -> Head | None:
    with scratch_file() as draft, contextlib.suppress(InputError):
        spool.recover(folders, draft, cookie, ended=None)
        return read_head(Path(path_of(draft)))
    return None


def _head(root: Element, task: Element, job: Element) -> Head:
    start, state = float(task.attrib["stamp_init"]), task.get("state", "finished")
    return Head(
        (job.text or "").strip(),
        job.get("array_task", ""),
        job.get("step", ""),
        task.get("cookie", ""),
        job.get("code", ""),
        int(task.attrib["mpi_size"]),
        start,
        float(task.attrib["stamp_final"]) - start,
        "partial" if state == "finished" and root.get("partial") else state,
    )
