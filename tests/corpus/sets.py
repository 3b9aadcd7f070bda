"""The corpora. Each is scored on its own."""

from corpus import first, second
from corpus.case import Case

SETS: dict[str, list[Case]] = {"first": first.CASES, "second": second.CASES}
