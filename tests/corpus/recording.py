"""Profiles for the tests. Their binaries are gone by then, so each comes with what those said of its addresses."""

import contextlib
import gzip
import json
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from corpus.case import Case, twins
from corpus.running import Failed
from corpus.scoring import Report, report_of
from ipm.analyses.binaries.files import BinaryFiles, files_of
from ipm.analyses.binaries.imports import imports_called
from ipm.analyses.binaries.lines import Code, lines_at
from ipm.analyses.binaries.symbols import Symbol, symbols_at
from ipm.analyses.samples.functions import address_of
from ipm.model.profile import Binary, Frame, Running
from ipm.readers import read_profile
from lxml import etree
from mpi_jobs import ROOT
from recordings.record import remove_host_and_user

FOLDER = Path(__file__).with_name("recorded")
SUFFIX = ".ipm.xml.gz"
Answers = dict[str, Any]  # of one binary


def answers_path(recording: Path) -> Path:
    return recording.with_name(recording.name.replace(SUFFIX, ".names.json.gz"))


def record(case: Case, folder: Path) -> None:
    """Takes the profiles that a run left in `folder`. Paths of the system's files stay, as categories go by them."""
    for live, recording in zip(twins(folder, case), twins(FOLDER, case, SUFFIX), strict=True):
        root = etree.parse(live).getroot()
        host = root.findtext("task/host")
        remove_host_and_user(root)
        etree.strip_elements(root, "env")
        recording.parent.mkdir(parents=True, exist_ok=True)
        texts = {recording: etree.tostring(root, encoding="unicode"), answers_path(recording): _ask_binaries(live)}
        for path, text in texts.items():
            path.write_bytes(gzip.compress(_made_general(text, folder, host).encode(), mtime=0))
        wanted = json.loads(_made_general(json.dumps(report_of(live).findings), folder, host))
        if (found := replay(recording).findings) != wanted:
            raise Failed(f"its recording has other findings:\n{found}\n{wanted}")


def _made_general(text: str, folder: Path, host: str) -> str:
    temporary = re.escape(tempfile.gettempdir())
    for local, general in (
        (rf"{re.escape(str(folder))}/programs/\w+", "/apps"),
        (rf"{temporary}/ipm-corpus-\w+/job-\w+", "/scratch"),
        (re.escape(str(ROOT)), "/apps"),
        (rf"(?<![\w-]){re.escape(host)}(?![\w-])", "node00"),
    ):
        text = re.sub(local, general, text)
    return text


def _ask_binaries(path: Path) -> str:
    """About every address, so that a new rule needs no new recording."""
    profile = read_profile(path)
    frames: dict[Binary, set[Frame | Running]] = defaultdict(set)
    for frame in (*profile.samples.frames, *(frame for site in profile.sites for frame in site)):
        if isinstance(frame, Frame | Running):
            frames[frame.binary].add(frame)
    return json.dumps({binary.path: _ask(files_of(binary), found) for binary, found in frames.items()})


def _ask(files: BinaryFiles, frames: set[Frame | Running]) -> Answers:
    addresses = sorted(set(map(address_of, frames)))
    returns = sorted({frame.offset for frame in frames if isinstance(frame, Frame)})
    return {
        "sections": [".debug_line"] if files.with_lines else [],
        "symbols": dict(zip(addresses, symbols_at(files, addresses), strict=True)),
        "lines": lines_at(files, addresses),
        "imports": imports_called(files.own, returns) if files.own else {},
    }


class _Recorded(NamedTuple):
    """Stands where an Elf would. JSON has made the addresses strings."""

    sections: list[str]
    symbols: dict[str, list[Any]]
    lines: dict[str, list[list[Any]]]
    imports: dict[str, str]


def _symbols_at(files: BinaryFiles, addresses: list[int]) -> list[Symbol]:
    return [Symbol(*files.own.symbols[str(at)]) for at in addresses] if files.own else symbols_at(files, addresses)


def _lines_at(files: BinaryFiles, addresses: list[int]) -> dict[int, list[Code]]:
    lines = files.own.lines if files.own else {}
    return {at: [Code(*code) for code in lines[str(at)]] for at in addresses if str(at) in lines}


def _imports_called(binary: _Recorded, addresses: list[int]) -> dict[int, str]:
    return {at: binary.imports[str(at)] for at in addresses if str(at) in binary.imports}


@contextlib.contextmanager
def binaries_of(recording: Path) -> Iterator[None]:
    """Meanwhile the four functions that read binaries answer from the recording, wherever they were imported."""
    answers = json.loads(gzip.decompress(answers_path(recording).read_bytes()))
    stand_ins = {
        files_of: lambda binary: BinaryFiles(_Recorded(**answers[binary.path]), None),
        symbols_at: _symbols_at,
        lines_at: _lines_at,
        imports_called: _imports_called,
    }
    with contextlib.ExitStack() as patches:
        for module in [module for name, module in sys.modules.items() if name.startswith("ipm.")]:
            for real, stand_in in stand_ins.items():
                if vars(module).get(real.__name__) is real:
                    patches.enter_context(mock.patch.object(module, real.__name__, stand_in))
        yield


def replay(recording: Path) -> Report:
    with binaries_of(recording):
        return report_of(recording)
