"""Puts ES modules into a page that is one file: an import map gives each module as a data: URL."""

import json
import posixpath
import re
import string
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

FOLDER = Path(__file__).parents[1]
_IMPORTED_PATH = re.compile(r'(?<= from ")\.[^"]+\.js(?=";$)', re.MULTILINE)
# Leaving these out keeps pages small, so no string in a script may span lines or look like a JSDoc comment.
_COMMENTS_AND_INDENTS = re.compile(r"/\*\*.*?\*/\s*|^\s*//[^\n]*\s*|^\s+", re.DOTALL | re.MULTILINE)
# With "<" encoded, no script can end the element that holds it.
_UNENCODED = " " + re.sub("[%#<]", "", string.punctuation)


def import_map(*paths: str) -> Markup:
    """The modules at these paths under FOLDER, and all that they import, each under the name of its path."""
    urls: dict[str, str] = {}

    def add(path: str) -> str:
        if path not in urls:
            urls[path] = ""
            source = _COMMENTS_AND_INDENTS.sub("", (FOLDER / path).read_text(encoding="utf-8"))
            # A data: URL has no folder, so relative imports become names in the map.
            folder = posixpath.dirname(path)
            source = _IMPORTED_PATH.sub(lambda found: add(posixpath.normpath(f"{folder}/{found[0]}")), source)
            urls[path] = f"data:text/javascript,{quote(source, safe=_UNENCODED)}"
        return path

    for path in paths:
        add(path)
    return Markup(json.dumps({"imports": urls}, indent=0))
