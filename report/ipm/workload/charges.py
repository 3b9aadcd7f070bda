"""What Slurm charged for each job, from the output of `sacct`."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timezone
from pathlib import Path

from ipm.base.errors import InputError
from ipm.workload.store import Record, writing

FIELDS = ("JobID", "JobIDRaw", "User", "Account", "Partition", "State", "Start", "End", "ElapsedRaw", "AllocTRES")
SACCT_OPTIONS = ("--allusers", "--allocations", "--duplicates", "--parsable2", f"--format={','.join(FIELDS)}")
_NO_TIME = ("", "unknown", "none")


def add_charges(folder: Path, lines: Iterable[str], group: int | None = None) -> int:
    """Returns the number of jobs. One bad line refuses all."""
    by_day: dict[str, list[Record]] = defaultdict(list)
    for charge in read_charges(lines):
        by_day[f"{charge['start']:%Y-%m-%d}"].append(charge)
    with writing(folder, group) as store:
        for day, charges in by_day.items():
            store.note_charges(day, charges)
    return sum(map(len, by_day.values()))


def read_charges(lines: Iterable[str]) -> Iterator[Record]:
    """Steps, and jobs that never started, are passed over."""
    table = csv.reader(lines, delimiter="|", quoting=csv.QUOTE_NONE)
    rows = ([cell.strip() for cell in row] for row in table if "".join(row).strip())
    names = [name.lower() for name in next(rows, [])]
    if lacking := [field for field in FIELDS if field.lower() not in names]:
        raise InputError(f"sacct's output lacks {', '.join(lacking)}; make it with: sacct {' '.join(SACCT_OPTIONS)}")
    for row in rows:
        if len(row) != len(names):
            raise InputError(f"line {table.line_num} of sacct's output has {len(row)} fields for {len(names)} columns")
        fields = dict(zip(names, row, strict=True))
        try:
            if "." not in fields["jobid"] and fields["alloctres"] and fields["start"].lower() not in _NO_TIME:
                yield _charge(fields)
        except (ValueError, OverflowError, OSError) as error:
            raise InputError(f"line {table.line_num} of sacct's output: {error}") from None


def _charge(fields: dict[str, str]) -> Record:
    resources = dict(item.strip().partition("=")[::2] for item in fields["alloctres"].lower().split(","))
    leader, is_component, _ = fields["jobid"].partition("+")
    job_id = str(_count(fields["jobidraw"]))
    return {
        "job_id": job_id,
        "shown_id": fields["jobid"],
        "leader": leader if is_component else job_id,
        "username": fields["user"],
        "allocation": fields["account"] or "unknown",
        "partition": fields["partition"],
        "state": fields["state"].partition(" ")[0].upper(),  # CANCELLED by 1234
        "start": _time(fields["start"]),
        "finish": _time(fields["end"]),
        "elapsed_s": _count(fields["elapsedraw"]),
        "cpus": _count(resources.get("cpu", "0")),
        "gpus": _gpus(resources),
        "billing": _count(resources.get("billing", resources.get("cpu", "0"))),
    }


def _gpus(resources: dict[str, str]) -> int:
    """Slurm lists them in all, by type, or both."""
    by_type = (count for name, count in resources.items() if name.startswith("gres/gpu:"))
    return _count(resources["gres/gpu"]) if "gres/gpu" in resources else sum(map(_count, by_type))


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,12}", text):
        raise ValueError(f"{text[:40]!r} is no whole number")
    return int(text)


def _time(text: str) -> datetime | None:
    """In UTC. sacct writes local time, or with SLURM_TIME_FORMAT=%s seconds since 1970."""
    if text.lower() in _NO_TIME:
        return None
    try:
        seconds = int(text) if text.isdecimal() else datetime.fromisoformat(text).timestamp()
    except ValueError:
        raise ValueError(f"{text[:40]!r} is no time like 2025-03-01T12:00:00; unset SLURM_TIME_FORMAT") from None
    return datetime.fromtimestamp(seconds, timezone.utc).replace(tzinfo=None)
