"""Source lines, through addr2line."""

import os
import re
from typing import NamedTuple

from ipm.analyses.binaries.files import BinaryFiles, files_of
from ipm.analyses.binaries.names import plain_name, plain_names
from ipm.analyses.binaries.symbols import symbols_at
from ipm.analyses.binaries.tools import output_of
from ipm.model.profile import Binary

_LINE = re.compile(r"(?!\?\?:)(.+):([1-9]\d*)(?: \(discriminator \d+\))?")


class Code(NamedTuple):
    function: str | None
    file: str | None = None
    line: int | None = None


def look_up(binary: Binary, addresses: list[int]) -> dict[int, list[Code]]:
    """Lines, or failing that the function alone. Unknown addresses are left out."""
    files = files_of(binary)
    found = lines_at(files, addresses)
    if rest := [address for address in addresses if address not in found]:
        symbols = {address: it.name for address, it in zip(rest, symbols_at(files, rest), strict=True) if it.name}
        names = plain_names(symbols.values(), parameters=True)
        found |= {address: [Code(names[symbol])] for address, symbol in symbols.items()}
    return found


def lines_at(files: BinaryFiles, addresses: list[int]) -> dict[int, list[Code]]:
    """Inlined functions come first. Addresses that have no line are left out."""
    if not (elf := files.with_lines):
        return {}
    command = ("addr2line", "--addresses", "--functions", "--inlines", "--demangle", "-e", str(elf.path))
    output = output_of(*command, stdin="".join(f"{max(address, 0):#x}\n" for address in addresses))
    answers = re.split(r"^0x[0-9a-f]+\n", output, flags=re.MULTILINE)[1:]
    found = {}
    for address, answer in zip(addresses, answers, strict=False):
        lines = answer.split("\n")
        # Without a line, the function is only the nearest symbol before the address, and may be another's.
        matches = [(name, _LINE.fullmatch(where)) for name, where in zip(lines[::2], lines[1::2], strict=False)]
        if codes := [_code(name, at[1], int(at[2])) for name, at in matches if at]:
            found[address] = codes
    return found


def _code(function: str, file: str, line: int) -> Code:
    return Code(None if function == "??" else plain_name(function, file), os.path.normpath(file), line)
