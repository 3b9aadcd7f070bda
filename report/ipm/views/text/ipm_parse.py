"""The forms of `ipm_parse` that scripts read: words with spaces between them, and JSON."""

import json
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ipm.base.text import printable
from ipm.model.columns import ratio
from ipm.model.parts import IO, LBST, MPI
from ipm.model.profile import MAIN, Profile
from ipm.tables import breakdown, table, table_names
from ipm.tables.records import named, records, rows
from ipm.views.text.summary import summary

_FIGURES = ("wall_s", "mpi_s", "io_s", "gflops", "memory_gib")
SUMMARY_HEADING = "#user command ranks hosts threads " + " ".join(
    f"{end}_{figure}" for end in ("sum", "min", "max") for figure in _FIGURES
)


def _line(*words: object) -> str:
    return printable(" ".join(map(str, words)))


def _identity(profile: Profile) -> Iterator[str]:
    job = profile.job
    yield _line(profile.path, f"IPMv{job.ipm_version}", job.ranks, job.program or job.name)


def _performance(profile: Profile) -> Iterator[str]:
    means = breakdown.by_region(profile)
    seconds = (f"{part}_s={means[f'{part}_s'][MAIN]:.6g}" for part in profile.parts)
    yield _line(profile.path, f"ranks={profile.job.ranks}", f"wall_s={profile.job.wall_s:.6g}", *seconds)


def _workload(profile: Profile) -> Iterator[str]:
    job = profile.job
    facts = {"job": job.job_id, "user": job.username, "application": job.name, "ranks": job.ranks}
    facts |= {"hosts": len(profile.hosts), "start": f"{job.start:.0f}", "wall_s": f"{job.wall_s:.6g}"}
    yield _line(profile.path, *(f"{name}={value}" for name, value in facts.items()))


def _summary_line(profile: Profile) -> Iterator[str]:
    """IPM 2's columns, in which barriers are MPI time, and what is unknown is 0."""
    job, tasks, whole = profile.job, profile.tasks, profile.times.where(profile.times.region == MAIN)
    gflops = ratio(whole.flops / 1e9, whole.wall_s)
    columns = (
        whole.wall_s,
        whole.part_s[MPI] + whole.part_s[LBST],
        whole.part_s[IO],
        gflops,
        tasks.memory_bytes / 2**30,
    )
    figures = (f"{end(np.nan_to_num(column)):.3e}" for end in (np.sum, np.min, np.max) for column in columns)
    yield _line(job.username, job.command or job.name, job.ranks, len(profile.hosts), tasks.omp_threads.max(), *figures)


def _row_lines(profile: Profile) -> Iterator[str]:
    """IPM 2's columns. Its two keys mean nothing here, and are 0."""
    found = profile.rows
    calls = named([call.name for call in profile.calls], found.call)
    regions = named([region.name for region in profile.regions], found.region)
    columns = {"rank": found.rank, "call": calls, "size": found.size, "again": found.rank, "peer": found.peer}
    columns |= {"region": regions, "count": found.count}
    columns |= {"seconds": found.seconds, "least_s": found.least_s, "greatest_s": found.greatest_s}
    return (_line(0, 0, *row) for row in rows(columns))


def _tables_as_json(profile: Profile) -> Iterator[str]:
    tables = {name: list(records(table(profile, name))) for name in table_names(profile)}
    yield json.dumps({"profile": str(profile.path), **tables}, default=str)


LINES: dict[str, Callable[[Profile], Iterable[str]]] = {
    "terse": lambda profile: [summary(profile)],
    "full": lambda profile: [summary(profile, full=True)],
    "i": _identity,
    "p": _performance,
    "w": _workload,
    "summary": _summary_line,
    "mpi": _row_lines,
    "json": _tables_as_json,
}
