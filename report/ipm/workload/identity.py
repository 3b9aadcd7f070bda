"""What makes two files the same job. Job ids are not unique, and neither are the cookies of IPM 2's logs."""

import codecs
import hashlib
from pathlib import Path
from typing import NamedTuple

from ipm.model.profile import Job
from ipm.readers.xml.source import ROOT, file_chunks

_LAYOUT = b" \t\r\n\0"  # The zeros are those of UTF-16.


class Digests(NamedTuple):
    """Of a file's content, whatever its compression and line ends."""

    job: str
    job_with_mark: str  # Stores of the first release have this key for a file with a byte-order mark.
    content: str  # also the same after an editor has changed its white space or its XML declaration


def digests(path: Path) -> Digests:
    job, marked, content = hashlib.sha256(), hashlib.sha256(codecs.BOM_UTF8), hashlib.sha256()
    for number, chunk in enumerate(file_chunks(path)):
        lines = (chunk if number else chunk.removeprefix(codecs.BOM_UTF8)).replace(b"\r", b"")
        job.update(lines)
        marked.update(lines)
        dense = lines.translate(None, _LAYOUT)
        content.update(dense if number else dense[max(dense.find(f"<{ROOT}".encode()), 0) :])
    return Digests(*(digest.hexdigest()[:32] for digest in (job, marked, content)))


def run_key(job: Job) -> str | None:
    """The same in a job's whole profile and in each partial one."""
    if job.format == 0 or job.cookie in ("", "nocookie"):
        return None
    return hashlib.sha256(f"{job.ranks} {job.cookie}".encode()).hexdigest()[:32]
