"""The outcome of one check."""

from typing import NamedTuple


class Check(NamedTuple):
    subject: str
    seen: str
    cure: str | None = None  # None if all is well
