"""A file's <task> elements, one at a time, or the reason why it is no profile."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from itertools import chain
from pathlib import Path

from lxml import etree

from ipm.base.errors import InputError
from ipm.base.progress import Update
from ipm.readers.xml.unescaped import escape_user_text

Element = etree._Element
Rewrite = Callable[[bytes], bytes]

ROOT = "ipm_job_profile"
NEWEST_FORMAT = 1
MOST_BYTES = 16 << 30
MOST_TASK_BYTES = 256 << 20
CHUNK_BYTES = 64 << 10
HELD_BYTES = 16 << 20
HEAD_BYTES = 1 << 20
CUT_OFF = f"the file is cut off: it ends before </{ROOT}>"


class UnescapedLog(Exception):
    """A log of IPM 2 or earlier that is not well-formed as it stands."""


def read_tasks(path: Path, on_progress: Update | None, rewrites: list[Rewrite]) -> Iterator[Element]:
    """Each task leaves its root once the next is asked for. `rewrites` change the XML before it is parsed."""
    with _opened(path) as file:
        chunks = _chunks(file, on_progress)
        chunks = _whole_tasks(chain([next(chunks, b"").lstrip()], chunks))
        for rewrite in rewrites:
            chunks = map(rewrite, chunks)
        yield from _parse(chunks, retry=escape_user_text not in rewrites and file.seekable())


def file_chunks(path: Path) -> Iterator[bytes]:
    """The file's bytes, unzipped, within the limits of `read_tasks`."""
    with _opened(path) as file:
        yield from _chunks(file, None)


@contextmanager
def _opened(path: Path) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as file:
            yield file
    except EOFError:
        raise InputError(CUT_OFF) from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"the gzip file is damaged: {error}") from None
    except IsADirectoryError:
        advice = "`ipm recover` joins its parts" if path.suffix == ".parts" else "name the profile in it (*.ipm.xml)"
        raise InputError(f"this is a folder; {advice}") from None
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None


def _chunks(file: BufferedReader, on_progress: Update | None) -> Iterator[bytes]:
    size = os.fstat(file.fileno()).st_size
    source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
    done = 0
    for chunk in iter(partial(source.read, CHUNK_BYTES), b""):
        done += len(chunk)
        if max(size, done) > MOST_BYTES:
            raise InputError(f"the file is too large: the limit is {MOST_BYTES >> 30} GiB of XML")
        yield chunk
        if done == CHUNK_BYTES and source is file and size and _lacks_its_end(file, size):
            raise InputError(CUT_OFF)
        if on_progress and size:
            on_progress(file.tell(), size)


def _whole_tasks(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Pieces that end with a task, unless one is too long to hold."""
    held = bytearray()
    for chunk in chunks:
        held += chunk
        end = held.rfind(b"</task>", max(len(held) - len(chunk) - len("</task>"), 0))
        if end > 0 or len(held) > HELD_BYTES:
            end = end + len("</task>") if end > 0 else len(held)
            yield bytes(held[:end])
            del held[:end]
    yield bytes(held)


def _lacks_its_end(file: BufferedReader, size: int) -> bool:
    """Spares the user reading a large file to its end only to be told that it has none."""
    tail = os.pread(file.fileno(), CHUNK_BYTES, max(size - CHUNK_BYTES, 0))
    return b"</hent>" in tail and f"</{ROOT}".encode() not in tail


def _parse(chunks: Iterable[bytes], retry: bool) -> Iterator[Element]:
    # Without huge_tree, libxml2 refuses deeply nested regions. MOST_TASK_BYTES bounds memory in its place.
    parser = etree.XMLPullParser(
        ("start", "end"),
        tag=(ROOT, "task"),
        resolve_entities=False,
        huge_tree=True,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
    )
    root, since_task, head = None, 0, b""
    for chunk in chain(chunks, [None]):
        fault = _feed(parser, chunk)
        if chunk:
            head = head or chunk.strip(b" \t\r\n\xef\xbb\xbf")
            since_task += len(chunk)
        for event, element in parser.read_events():
            if root is None:
                root = _checked_root(element)
            elif event == "end" and element.getparent() is root:
                yield element
                element.clear()
                root.remove(element)
                since_task = 0
        if fault or since_task > (HEAD_BYTES if root is None else MOST_TASK_BYTES):
            break
    if root is None:
        raise InputError(_why_no_root(head, fault))
    if fault and retry and root.get("format") is None:
        raise UnescapedLog
    if fault or since_task > MOST_TASK_BYTES:
        raise InputError(fault or f"one rank's part is too large: the limit is {MOST_TASK_BYTES >> 20} MiB")


def _feed(parser: etree.XMLPullParser, chunk: bytes | None) -> str | None:
    """None ends the file. A fault is returned, since what it means depends on the elements that came before it."""
    try:
        if chunk is None:
            parser.close()
        else:
            parser.feed(chunk)
    except etree.XMLSyntaxError as error:
        return CUT_OFF if chunk is None else f"the XML is damaged: {' '.join(error.msg.split())}"
    return None


def _why_no_root(head: bytes, fault: str | None) -> str:
    if not head:
        return "the file is empty"
    return fault if fault and b"<ipm_job" in head[:200] else f"this is not an IPM profile: it has no <{ROOT}>"


def _checked_root(element: Element) -> Element:
    root = element.getroottree().getroot()
    if root.tag != ROOT:
        raise InputError(f"this is not an IPM profile: it starts with <{root.tag!s}>, not <{ROOT}>")
    version = root.get("format", "0").strip()
    if not version.isdecimal() or int(version) > NEWEST_FORMAT:
        raise InputError(f"the profile has format {version}, and this ipm reads up to {NEWEST_FORMAT}; use a newer ipm")
    return root
