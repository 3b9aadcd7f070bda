"""Records as JSON or CSV."""

import csv
import json
from collections.abc import Iterable, Mapping
from typing import TextIO

from ipm.base.text import csv_text


def write_json(records: Iterable[Mapping[str, object]], out: TextIO) -> None:
    """A list of objects, one a line, written as they come."""
    separator = "[\n"
    for record in records:
        out.write(separator + json.dumps(record))
        separator = ",\n"
    out.write("[]\n" if separator == "[\n" else "\n]\n")


def write_csv(header: Iterable[str], records: Iterable[Mapping[str, object]], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(header)
    for record in records:
        writer.writerow(csv_text(value) if isinstance(value, str) else value for value in record.values())
