"""expat knows few encodings, and each by one name."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from ipm.base.errors import InputError

_DECLARED = re.compile(rb"""\s*<\?xml [^>]*?encoding\s*=\s*["']([\w.-]+)""")
_KNOWN = ("utf-8", "iso-8859-1", "us-ascii", "utf-16")


def in_known_encoding(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Any other becomes UTF-8, with the mark that overrides its declaration."""
    first = next(chunks, b"")
    declared = _DECLARED.match(first)
    if not declared or (name := declared[1].decode()).lower() in _KNOWN:
        return chain([first], chunks)
    try:
        b"<".decode(name)
    except LookupError:
        raise InputError(f"it declares the unknown encoding {name[:40]}; save it as UTF-8") from None
    return codecs.iterencode(codecs.iterdecode(chain([first.lstrip()], chunks), name), "utf-8-sig")
