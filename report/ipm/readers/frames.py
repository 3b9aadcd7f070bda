"""The frames of sites and samples. Each rank numbers its own binaries and script functions."""

import re
from xml.etree.ElementTree import Element

from ipm.model.profile import FULL, GAP, KERNEL, PROFILER, UNKNOWN_CODE, Binary, Frame, Running, ScriptLine, StackFrame
from ipm.readers.header import Header
from ipm.readers.xml.to_columns import Numbering

ROOT = -1
_NATIVE = re.compile(r"(\d+)([+@=])([0-9a-fA-F]{1,15})")
_SCRIPT = re.compile(r"(\d+):(\d{1,15})")
_MOST_LAYOUTS = 64


class FrameReader:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.numbers = Numbering({UNKNOWN_CODE: 0})
        self.layouts: dict[tuple[object, ...], TaskFrames] = {}

    def of_task(self, task: Element, children: dict[str, Element]) -> "TaskFrames":
        """Ranks that number things alike share what has been worked out."""
        binaries = {element.get("id", ""): _binary(element) for element in children.get("binaries", ())}
        functions = {
            it.get("id", ""): (it.get("name", ""), it.get("path", "")) for it in task.findall("script_function")
        }
        key = (*binaries.items(), *functions.items())
        if key not in self.layouts:
            if len(self.layouts) == _MOST_LAYOUTS:
                self.layouts.clear()
            self.layouts[key] = TaskFrames(self, binaries, functions)
        return self.layouts[key]


class TaskFrames(dict[str, int]):
    """For each word of a rank's samples, the frame's number in the profile, or ROOT."""

    def __init__(self, reader: FrameReader, binaries: dict[str, Binary], functions: dict[str, tuple[str, str]]) -> None:
        self.reader, self.binaries, self.functions = reader, binaries, functions
        self.known_sites: dict[str, int] = {}

    def __missing__(self, word: str) -> int:
        self[word] = ROOT if word.startswith(("region:", "aside:")) else self.reader.numbers[self._frame(word)]
        return self[word]

    def caller(self, word: str) -> Frame | ScriptLine:
        frame = self._frame(word)
        if not isinstance(frame, Frame | ScriptLine):
            raise ValueError(f"the frame {word[:40]!r} names no <binary>")
        return frame

    def _frame(self, word: str) -> StackFrame:
        if native := _NATIVE.fullmatch(word):
            if native[1] not in self.binaries:
                raise ValueError(f"the frame {word[:40]!r} names no <binary>")
            binary, offset = self.binaries[native[1]], int(native[3], 16)
            return Frame(binary, offset) if native[2] == "+" else Running(binary, offset, native[2] == "=")
        if script := _SCRIPT.fullmatch(word):
            if script[1] not in self.functions:
                raise ValueError(f"the frame {word[:40]!r} names no <script_function>")
            return ScriptLine(*self.functions[script[1]], int(script[2]))
        if word.startswith("call:"):
            return self.reader.header.call(word.removeprefix("call:"))
        return word if word in (KERNEL, GAP, FULL, PROFILER) else UNKNOWN_CODE


def _binary(element: Element) -> Binary:
    get = element.get
    size, mtime_ns = int(get("size", 0)), int(get("mtime_ns", 0))
    return Binary(get("path", ""), get("kind") == "program", get("build_id", ""), size, mtime_ns)
