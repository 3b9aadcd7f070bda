"""Calls the native parser, whose types are explained in report/xml-parser/parser.h."""

import codecs
import ctypes
import json
from collections.abc import Sequence
from ctypes import c_char, c_char_p, c_int, c_int64, c_size_t, c_void_p
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from numpy.typing import NDArray

_MOST_COLUMNS, _MOST_TABLES, _FAULT_BYTES = 24, 8, 200
# An editor that saves a file with a mark leaves its declaration as it was.
_MARKS = {codecs.BOM_UTF8: b"UTF-8", codecs.BOM_UTF16_LE: b"UTF-16", codecs.BOM_UTF16_BE: b"UTF-16"}


class Column(NamedTuple):
    name: str
    type: type  # np.int8, np.int32, np.int64, np.float64, or str for a position in Piece.texts
    preset: str | None = None  # None makes it required


class Bulk(NamedTuple):
    """Elements that become rows of numbers, and are not in the tree."""

    tag: str
    parent_tag: str
    attributes: tuple[Column, ...]
    words: tuple[Column, ...] = ()
    words_meaning: str = ""


class Ending(IntEnum):
    WHOLE, RAN_OUT, BAD_XML, BAD_VALUE, NO_MEMORY = range(5)


class _Output(ctypes.Structure):
    _fields_ = (("bytes", c_void_p), ("length", c_size_t))

    def copy(self) -> bytes:
        return ctypes.string_at(self.bytes, self.length)


class _Column(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("preset", c_char_p), ("type", c_char))


class _Table(ctypes.Structure):
    _fields_ = (
        *((name, c_char_p) for name in ("tag", "parent_tag", "words_meaning")),
        *((name, c_int) for name in ("attributes", "words")),
        ("columns", _Column * _MOST_COLUMNS),
    )


class _Parsed(ctypes.Structure):
    _fields_ = (
        *((name, _Output) for name in ("tree", "texts")),
        ("rows", _Output * _MOST_TABLES),
        *((name, c_int64) for name in ("head_end", "kept_end", "kept_lines", "line")),
        ("ending", c_int),
        ("fault", c_char * _FAULT_BYTES),
    )


class Piece:
    """The root, and those of its children that some bytes hold completely."""

    def __init__(self, parsed: _Parsed, bulks: Sequence[Bulk]) -> None:
        self.ending, self.line = Ending(parsed.ending), int(parsed.line)
        self.fault: str = parsed.fault.decode(errors="replace")
        self.head_end, self.kept_end, self.kept_lines = map(int, (parsed.head_end, parsed.kept_end, parsed.kept_lines))
        self._tree, self._texts = parsed.tree.copy(), parsed.texts.copy()
        self.rows: dict[str, NDArray[Any]] = {
            bulk.tag: np.frombuffer(rows.copy(), _row_type(bulk))
            for bulk, rows in zip(bulks, parsed.rows, strict=False)
        }
        """By tag. The column `parent` holds positions in `elements`."""

    @cached_property
    def texts(self) -> list[str]:
        return _listed(self._texts)

    @cached_property
    def elements(self) -> list[Element]:
        """In the file's order, so the root is the first."""
        elements: list[Element] = []
        for parent, tag, attributes, text in _listed(self._tree):
            element = SubElement(elements[parent], tag, attributes) if elements else Element(tag, attributes)
            element.text = text
            elements.append(element)
        return elements


def parse(xml: bytes, bulks: tuple[Bulk, ...], skipped_tag: str) -> Piece:
    """Other threads run meanwhile."""
    encoding = next((name for mark, name in _MARKS.items() if xml.startswith(mark)), None)
    parsed = _Parsed()
    result = ctypes.byref(parsed)
    _library().ipm_parse_xml(xml, len(xml), encoding, _tables(bulks), len(bulks), skipped_tag.encode(), result)
    try:
        if parsed.ending == Ending.NO_MEMORY:
            raise MemoryError
        return Piece(parsed, bulks)
    finally:
        _library().ipm_free_parsed(result)


def _listed(entries: bytes) -> list[Any]:
    found: list[Any] = json.loads(b"[%s]" % entries[:-1])
    return found


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(Path(__file__).with_name("libipm-xml.so")))


@cache
def _row_type(bulk: Bulk) -> np.dtype[Any]:
    cells = [(it.name, np.float64 if it.type is np.float64 else np.int64) for it in (*bulk.attributes, *bulk.words)]
    return np.dtype([("parent", np.int64), *cells])


@cache
def _tables(bulks: tuple[Bulk, ...]) -> "ctypes.Array[_Table]":
    return (_Table * _MOST_TABLES)(*map(_table, bulks))


def _table(bulk: Bulk) -> _Table:
    letters: dict[type, bytes] = {np.int8: b"b", np.int32: b"i", np.int64: b"q", np.float64: b"d", str: b"U"}
    columns = (
        _Column(name.encode(), None if preset is None else preset.encode(), letters[kind])
        for name, kind, preset in (*bulk.attributes, *bulk.words)
    )
    names = (text.encode() for text in (bulk.tag, bulk.parent_tag, bulk.words_meaning))
    return _Table(*names, len(bulk.attributes), len(bulk.words), (_Column * _MOST_COLUMNS)(*columns))
