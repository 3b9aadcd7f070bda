"""The function that holds an address, by symbol tables and unwind rules. No address gets a neighbour's name."""

import re
import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ipm.analyses.binaries.elf import X86_64, Elf, text_at
from ipm.analyses.binaries.files import BinaryFiles
from ipm.analyses.binaries.imports import STUB_SECTIONS

ENTRY, STUB = "_start", "(PLT stubs)"
_SYMBOL = np.dtype(
    [("name", "<u4"), ("info", "u1"), ("other", "u1"), ("section", "<u2"), ("start", "<i8"), ("size", "<i8")]
)
_FUNCTION, _CHOSEN_AT_LOAD, _LOCAL = 2, 10, 0
_USUAL_UNWIND_INDEX = b"\x01\x1b\x03\x3b"
_LOAD_OF_ADDRESS = re.compile(rb"(?=[\x48\x4c]\x8d[\x05\x0d\x15\x1d\x25\x2d\x35\x3d](....))", re.DOTALL)


class Symbol(NamedTuple):
    start: int  # the address itself where nothing says more
    name: str | None  # as the linker spells it


def symbols_at(files: BinaryFiles, addresses: list[int]) -> list[Symbol]:
    if elf := files.having(".symtab"):
        table = _Table(elf, ".symtab", ".strtab")
    elif files.own:
        table = _Table(files.own, ".dynsym", ".dynstr")
    else:
        return [Symbol(address, None) for address in addresses]
    found = table.holding(addresses)
    if files.own and (unnamed := [address for address in addresses if address not in found]):
        names = table.variants(files.own) | ({files.own.entry: ENTRY} if ".interp" in files.own.sections else {})
        stubs = [files.own.sections[name] for name in STUB_SECTIONS if name in files.own.sections]
        for address, start in zip(unnamed, _function_starts(files.own, unnamed), strict=True):
            is_stub = any(0 <= address - section.address < section.size for section in stubs)
            found[address] = Symbol(start, STUB if is_stub else names.get(start))
    return [found.get(address, Symbol(address, None)) for address in addresses]


class _Table:
    def __init__(self, elf: Elf, symbols: str, strings: str) -> None:
        content, self.strings = elf.content(symbols), elf.content(strings)
        entries = np.frombuffer(content, _SYMBOL, len(content) // _SYMBOL.itemsize)
        entries = entries[(entries["section"] != 0) & (entries["size"] > 0)]
        self.choosers = entries[entries["info"] & 15 == _CHOSEN_AT_LOAD]
        functions = entries[entries["info"] & 15 == _FUNCTION]
        self.functions = functions[np.argsort(functions["start"])]

    def holding(self, addresses: list[int]) -> dict[int, Symbol]:
        starts = np.ascontiguousarray(self.functions["start"])
        ends = starts + self.functions["size"]
        # The first function to end after an address holds it, if any does, even where one lies inside another.
        holders = np.searchsorted(np.maximum.accumulate(ends), addresses, "right").tolist()
        named: dict[int, Symbol] = {}
        for at in set(holders) - {len(starts)}:
            aliases = self.functions[np.searchsorted(starts, starts[at]) : np.searchsorted(starts, starts[at], "right")]
            named[at] = Symbol(int(starts[at]), self._best_name(aliases))
        pairs = zip(addresses, holders, strict=True)
        return {address: named[at] for address, at in pairs if at in named and named[at].start <= address}

    def variants(self, elf: Elf) -> dict[int, str | None]:
        """A stripped library names only the code that chooses one of memcpy's variants. That loads their addresses."""
        choosers: dict[int, list[int]] = {}
        for at, (*_, start, size) in enumerate(self.choosers.tolist() if elf.machine == X86_64 else ()):
            for load in _LOAD_OF_ADDRESS.finditer(elf.code(start, size)):
                choosers.setdefault(start + load.end(1) + int.from_bytes(load[1], "little", signed=True), []).append(at)
        return {start: self._best_name(self.choosers[found]) for start, found in choosers.items()}

    def _best_name(self, aliases: NDArray[Any]) -> str | None:
        """The one that a programmer would write: malloc, not __libc_malloc."""
        names = [(text_at(self.strings, name).partition("@")[0], info >> 4) for name, info, *_ in aliases.tolist()]
        best = min(names, key=lambda it: (len(it[0]) - len(it[0].lstrip("_")), it[1] == _LOCAL, len(it[0]), it[0]))
        return best[0] or None


def _function_starts(elf: Elf, addresses: list[int]) -> list[int]:
    """By the unwind rules, which stripping leaves in place."""
    index, rules = elf.content(".eh_frame_hdr"), elf.content(".eh_frame")
    if not index.startswith(_USUAL_UNWIND_INDEX) or len(index) < 20 or not rules:
        return addresses
    base, rules_base = elf.sections[".eh_frame_hdr"].address, elf.sections[".eh_frame"].address
    entries = np.frombuffer(index, "<i4", (len(index) - 12) // 8 * 2, 12).astype(np.int64).reshape(-1, 2)
    nearest = entries[(np.searchsorted(entries[:, 0] + base % 2**62, addresses, "right") - 1).clip(0)]
    starts = []
    for address, (start, rule) in zip(addresses, nearest.tolist(), strict=True):
        size_at = base + rule - rules_base + 12
        size = struct.unpack_from("<I", rules, size_at)[0] if 0 <= size_at <= len(rules) - 4 else 0
        starts.append(base + start if 0 <= address - base - start < size else address)
    return starts
