"""Reads sections of 64-bit little-endian ELF files. A file that is damaged merely has fewer of them."""

import os
import struct
from pathlib import Path
from typing import NamedTuple

X86_64 = 62
_NOTE, _NO_BITS, _BUILD_ID = 7, 8, 3
_HEADER = struct.Struct("<IIQQQQIIQQ")


class Section(NamedTuple):
    kind: int
    address: int
    offset: int
    size: int


class Elf:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.machine = self.entry = 0
        self.sections: dict[str, Section] = {}
        head = self._read(0, 64)
        if len(head) < 64 or not head.startswith(b"\x7fELF\x02\x01"):
            return
        self.machine, self.entry, table, count, names_at = struct.unpack("<18xH4xQ8xQ12xHH", head)
        listing = self._read(table, count * _HEADER.size)
        if len(listing) == count * _HEADER.size and names_at < count:
            headers = list(_HEADER.iter_unpack(listing))
            names = self._read(*headers[names_at][4:6])
            self.sections = {text_at(names, it[0]): Section(it[1], *it[3:6]) for it in headers if it[1] != _NO_BITS}

    def content(self, name: str) -> bytes:
        section = self.sections.get(name)
        return self._read(section.offset, section.size) if section else b""

    def code(self, address: int, size: int) -> bytes:
        text = self.sections.get(".text")
        return self._read(text.offset + address - text.address, size) if text and address >= text.address else b""

    def build_id(self) -> str:
        for notes in (self.content(name) for name, section in self.sections.items() if section.kind == _NOTE):
            at = 0
            while at + 12 <= len(notes):
                name_size, size, kind = struct.unpack_from("<III", notes, at)
                start = at + 12 + _padded(name_size)
                if kind == _BUILD_ID and notes[at + 12 : start] == b"GNU\0":
                    return notes[start : start + size].hex()
                at = start + _padded(size)
        return ""

    def _read(self, offset: int, size: int) -> bytes:
        try:
            if not self.path.is_file():  # opening a pipe would wait for ever
                return b""
            with self.path.open("rb") as file:
                if offset + size > os.fstat(file.fileno()).st_size:
                    return b""
                file.seek(offset)
                return file.read(size)
        except OSError:
            return b""


def text_at(strings: bytes, start: int) -> str:
    return strings[start : max(strings.find(b"\0", start), start)].decode(errors="backslashreplace")


def _padded(size: int) -> int:
    return (size + 3) // 4 * 4
