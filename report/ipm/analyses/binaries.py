"""Function names and source lines from programs and libraries, through binutils."""

import os
import re
import subprocess
from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

from ipm.model.profile import Binary

TIMEOUT_S = 300
_LINE = re.compile(r"(?!\?\?:)(.+):([1-9]\d*)(?: \(discriminator \d+\))?")
_FUNCTION_SYMBOL = re.compile(r"^([0-9a-f]+) ([0-9a-f]+) [TtWwi] ([^@\n]+)", re.MULTILINE)


class Code(NamedTuple):
    function: str | None
    file: str | None = None
    line: int | None = None


def look_up(binary: Binary, offsets: list[int]) -> dict[int, list[Code]]:
    """What lies before each return address, inlined functions first. Unknown addresses are left out."""
    if not is_unchanged(binary):
        return {}
    found = _lines(binary.path, offsets)
    if unnamed := [offset for offset in offsets if offset not in found]:
        found |= _symbols(binary.path, unnamed)
    return found


def is_unchanged(binary: Binary) -> bool:
    """Whether the file at the binary's path is the one that the job ran."""
    path = Path(binary.path)
    try:
        if not (path.is_absolute() and path.is_file()):
            return False
        status = path.stat()
    except OSError:
        return False
    if binary.build_id:
        return f"Build ID: {binary.build_id.lower()}\n" in _output("readelf", "--notes", binary.path)
    return (status.st_size, status.st_mtime_ns) == (binary.size, binary.mtime_ns)


def _lines(path: str, offsets: list[int]) -> dict[int, list[Code]]:
    addresses = "".join(f"{max(offset - 1, 0):#x}\n" for offset in offsets)
    output = _output("addr2line", "--addresses", "--functions", "--inlines", "--demangle", "-e", path, stdin=addresses)
    answers = re.split(r"^0x[0-9a-f]+\n", output, flags=re.MULTILINE)[1:]
    found = {}
    for offset, answer in zip(offsets, answers, strict=False):
        lines = answer.split("\n")
        # Without a line, the function is only the nearest symbol before the address, and may be another's.
        matches = [(name, _LINE.fullmatch(where)) for name, where in zip(lines[::2], lines[1::2], strict=False)]
        if codes := [Code(_plain_name(name, at[1]), os.path.normpath(at[1]), int(at[2])) for name, at in matches if at]:
            found[offset] = codes
    return found


def _symbols(path: str, offsets: list[int]) -> dict[int, list[Code]]:
    listing = ("nm", "--defined-only", "--print-size", "--demangle")
    output = _output(*listing, path) or _output(*listing, "--dynamic", path)
    symbols = sorted((int(start, 16), int(size, 16), name) for start, size, name in _FUNCTION_SYMBOL.findall(output))
    found = {}
    for offset in offsets:
        if before := bisect_right(symbols, offset - 1, key=lambda symbol: symbol[0]):
            start, size, name = symbols[before - 1]
            if offset - 1 < start + size:
                found[offset] = [Code(_plain_name(name, None))]
    return found


def _plain_name(symbol: str, file: str | None) -> str | None:
    """Undoes what compilers add to a name, other than C++'s mangling."""
    name = re.sub(r"(\.(constprop|isra|part|cold|lto_priv|_omp_fn)(\.\d+)?)+$| \[clone .*\]$", "", symbol)
    if in_module := re.fullmatch(r"__(\w+?)_MOD_(\w+)", name):
        return f"{in_module[1]}::{in_module[2]}"
    if file is None or re.search(r"\.f(or|\d\d)?$", file, re.IGNORECASE):
        name = re.sub(r"^([a-z]\w*[a-z0-9])_$|^(MAIN)__$", r"\1\2", name)
    return None if name == "??" else name


def _output(*command: str, stdin: str = "") -> str:
    """Empty where the tool is missing or fails, which leaves a site as module and offset."""
    environment = {**os.environ, "LC_ALL": "C", "DEBUGINFOD_URLS": ""}
    try:
        done = subprocess.run(command, input=stdin.encode(), capture_output=True, env=environment, timeout=TIMEOUT_S)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="backslashreplace")
