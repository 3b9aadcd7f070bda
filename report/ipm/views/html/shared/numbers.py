"""Numbers on the pages: the terminal's text, with the signs that ASCII lacks."""

from collections.abc import Callable

from ipm.base import text

SIGNS = {text.UNKNOWN: "\N{EN DASH}", "us": "µs"}
# For scripts/format.js.
RULE = {"digits": text.DIGITS, "units": text.UNITS, "unknown": text.UNKNOWN, "signs": SIGNS}


def _with_signs(formatter: Callable[..., str]) -> Callable[..., str]:
    return lambda value: " ".join(SIGNS.get(word, word) for word in formatter(value).split())


FILTERS: dict[str, Callable[..., str]] = {
    "number": _with_signs(text.format_number),
    "seconds": _with_signs(text.format_seconds),
    "bytes": _with_signs(text.format_bytes),
    "percent": _with_signs(text.format_percent),
    "size_class": text.format_size_class,
    "grouped": "{:,}".format,
    "counted": text.counted,
}
