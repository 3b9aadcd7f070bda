"""A file's tasks, parsed in pieces on all cores, or the reason why it is no profile.

The file is cut after a </task>, and each piece is parsed behind the file's head. That a cut was between two of the
root's children is a guess, which the parser confirms. What it leaves over is parsed again with the next piece.
"""

import codecs
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ipm.base.errors import InputError
from ipm.readers.xml.encoding import in_known_encoding
from ipm.readers.xml.native import Ending, Piece
from ipm.readers.xml.source import CUT_OFF, ROOT
from ipm.readers.xml.unescaped import escape_user_text

Parse = Callable[[bytes], Piece]

NEWEST_FORMAT = 1
MOST_TASK_BYTES = 256 << 20
PIECE_BYTES = 2 << 20
MOST_THREADS = 8  # One thread takes in what they parse, and cannot keep up with more.
_CUT = b"</task>"
_PIECES_WITHOUT_A_CUT = 8


class _Cut(NamedTuple):
    xml: bytes
    is_last: bool


class _Attempt(NamedTuple):
    piece: Piece
    left_over: bytes


def read_pieces(chunks: Iterator[bytes], parse: Parse) -> Iterator[Piece]:
    cuts = _cuts(in_known_encoding(chunks))
    xml, is_last = next(cuts)
    xml = xml.lstrip()
    start = parse(xml)
    is_old = _checked_root(start, xml).get("format") is None
    head, first = xml[: start.head_end], _Cut(xml[start.head_end :], is_last)

    def attempt(cut: _Cut, piece: Piece | None = None) -> _Attempt:
        whole = head + cut.xml
        plain = _attempt(whole, cut.is_last, piece or parse(whole))
        has_failed = plain.piece.ending != Ending.WHOLE if cut.is_last else _fault(plain.piece)
        return _attempt_escaped(head, cut, parse) if is_old and has_failed else plain

    with ThreadPoolExecutor(threads := min(len(os.sched_getaffinity(0)), MOST_THREADS)) as pool:
        guesses = _ahead(((cut, pool.submit(attempt, cut)) for cut in cuts), threads)
        held, tried, lines = bytearray(), 0, 0
        for cut, guess in chain([(first, None)], guesses):
            if held:
                held += cut.xml
                if len(held) < min(2 * tried, MOST_TASK_BYTES) and not cut.is_last:
                    continue  # Trying ever more rarely keeps the time in proportion.
                piece, left_over = attempt(_Cut(bytes(held), cut.is_last))
            else:
                piece, left_over = guess.result() if guess else attempt(cut, start)
            _check(piece, len(left_over), cut.is_last, lines)
            yield piece
            held, tried = bytearray(left_over), len(left_over)
            lines += piece.kept_lines


def _cuts(chunks: Iterator[bytes]) -> Iterator[_Cut]:
    held: list[bytes] = []
    size = 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if size >= PIECE_BYTES and (_CUT in chunk or size >= _PIECES_WITHOUT_A_CUT * PIECE_BYTES):
            end = chunk.rfind(_CUT) + len(_CUT) if _CUT in chunk else len(chunk)
            yield _Cut(b"".join([*held[:-1], chunk[:end]]), False)
            held, size = [chunk[end:]], len(chunk) - end
    yield _Cut(b"".join(held), True)


def _ahead(started: Iterator[tuple[_Cut, Future[_Attempt]]], by: int) -> Iterator[tuple[_Cut, Future[_Attempt]]]:
    waiting: deque[tuple[_Cut, Future[_Attempt]]] = deque()
    for entry in started:
        waiting.append(entry)
        if len(waiting) > by:
            yield waiting.popleft()
    yield from waiting


def _attempt(xml: bytes, is_last: bool, piece: Piece) -> _Attempt:
    return _Attempt(piece, b"" if is_last and piece.ending == Ending.WHOLE else xml[piece.kept_end :])


def _attempt_escaped(head: bytes, cut: _Cut, parse: Parse) -> _Attempt:
    """Only whole tasks can be escaped, and only once. Anything else is all left over."""
    if cut.is_last or cut.xml.endswith(_CUT):
        escaped = head.removeprefix(codecs.BOM_UTF8) + escape_user_text(cut.xml)  # Its bytes may be no UTF-8.
        attempt = _attempt(escaped, cut.is_last, parse(escaped))
        if cut.is_last or _fault(attempt.piece) or not attempt.left_over:
            return attempt
    return _Attempt(parse(head), cut.xml)


def _fault(piece: Piece, lines_before: int = 0) -> str | None:
    what = {Ending.BAD_XML: "XML", Ending.BAD_VALUE: "profile"}.get(piece.ending)
    return what and f"the {what} is damaged: {piece.fault}, on line {lines_before + piece.line}"


def _check(piece: Piece, left_over: int, is_last: bool, lines_before: int) -> None:
    if fault := _fault(piece, lines_before):
        raise InputError(fault)
    if left_over > MOST_TASK_BYTES:
        raise InputError(f"one rank's part is too large: the limit is {MOST_TASK_BYTES >> 20} MiB")
    if is_last and piece.ending == Ending.RAN_OUT:
        raise InputError(CUT_OFF)


def _checked_root(start: Piece, xml: bytes) -> Element:
    if not start.head_end:
        if not (xml := xml.strip(b" \t\r\n\xef\xbb\xbf")):
            raise InputError("the file is empty")
        if b"<ipm_job" in xml[:200]:
            raise InputError(_fault(start) or CUT_OFF)
        raise InputError(f"this is not an IPM profile: it has no <{ROOT}>")
    root = start.elements[0]
    if root.tag != ROOT:
        raise InputError(f"this is not an IPM profile: it starts with <{root.tag}>, not <{ROOT}>")
    version = root.get("format", "0").strip()
    if not version.isdecimal() or int(version) > NEWEST_FORMAT:
        raise InputError(f"the profile has format {version}, and this ipm reads up to {NEWEST_FORMAT}; use a newer ipm")
    return root
