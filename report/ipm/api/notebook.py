"""A profile's tables for Python programs and notebooks."""

from os import PathLike
from pathlib import Path

from ipm.base.text import counted, format_seconds
from ipm.model.machine import load_machine, peak_of
from ipm.readers import read_with_progress
from ipm.tables import table, table_names
from ipm.tables.records import Record, records


class Tables:
    """The tables of `ipm export`, each a list of dictionaries: `tables.calls`, or `tables.table("calls")`."""

    def __init__(
        self, path: str | PathLike[str], peak_gflops: float | None, machine: str | PathLike[str] | None
    ) -> None:
        self._peak_gflops = peak_of(peak_gflops, load_machine(Path(machine).expanduser()) if machine else None)
        self._profile = read_with_progress(Path(path).expanduser())
        self._names = table_names(self._profile)

    def table(self, name: str) -> list[Record]:
        return list(records(table(self._profile, name, self._peak_gflops)))

    def __getattr__(self, name: str) -> list[Record]:
        if name not in self._names:
            raise AttributeError(f"there is no table {name!r}; the tables are {', '.join(self._names)}")
        return self.table(name)

    def __dir__(self) -> list[str]:
        return ["table", *self._names]

    def __repr__(self) -> str:
        job = self._profile.job
        facts = f"{job.name!r}, {counted(job.ranks, 'rank')}, {format_seconds(job.wall_s)}"
        return f"<IPM profile of {facts}; tables: {', '.join(self._names)}>"
