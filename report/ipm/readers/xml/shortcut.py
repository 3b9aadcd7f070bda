"""Takes the content of bulky elements out before the XML parser sees it.

Matching the text of a child is far quicker than building its element. Content that is not exactly as the profilers
write it stays for the parser.
"""

import re
from collections.abc import Callable
from itertools import count
from typing import Generic, TypeVar

from ipm.readers.xml.stream import Element

Content = TypeVar("Content")


class Shortcut(Generic[Content]):
    def __init__(self, tag: str, parse: Callable[[bytes], Content | None]) -> None:
        """`parse` returns None to leave an element to the parser."""
        self.tag, self.parse = tag, parse
        self.opening = re.compile(rf'<{tag}(?: \w+="\d+")* ?>\s*'.encode())
        self.contents: dict[str, Content] = {}
        self.numbers = count()

    def cut_out(self, xml: bytes) -> bytes:
        """Leaves the content's line ends in their place, so that messages name the right line."""
        if not xml.endswith(b"</task>"):
            return xml  # part of a very long task, whose size the parser must see
        pieces, done, closing = [], 0, f"</{self.tag}>".encode()
        while (opening := self.opening.search(xml, done)) and (end := xml.find(closing, opening.end())) >= 0:
            if (content := self.parse(xml[opening.end() : end])) is not None:
                self.contents[number := str(next(self.numbers))] = content
                line_ends = "\n" * xml.count(b"\n", opening.start(), end)
                pieces += [xml[done : opening.start()], f'<{self.tag} shortcut="{number}">{line_ends}'.encode()]
            else:
                pieces.append(xml[done:end])
            done = end
        return b"".join([*pieces, xml[done:]])

    def take(self, element: Element) -> Content | None:
        """What was cut out of this element, if anything was."""
        return self.contents.pop(element.get("shortcut", ""), None)
