"""The one layer of numbers under the terminal, the pages, the exports and the API.

Each file holds one table, in every form in which a view needs it summed. A file that defines
`export(profile, peak_gflops)` is thereby a table of `ipm export` and `ipm.load`, under the file's name.
So is each table that a module of the library wrote, unless a file has its name.
"""

import importlib
import pkgutil
from collections.abc import Callable

from ipm.base.errors import InputError
from ipm.model.profile import Profile
from ipm.tables.records import Columns, module_table


def _exports() -> dict[str, Callable[[Profile, float | None], Columns]]:
    files = {file.name: importlib.import_module(f"{__name__}.{file.name}") for file in pkgutil.iter_modules(__path__)}
    return {name: file.export for name, file in files.items() if hasattr(file, "export")}


TABLE_NAMES = tuple(_exports())


def table_names(profile: Profile) -> list[str]:
    return list(_exports() | profile.module_tables)


def table(profile: Profile, name: str, peak_gflops: float | None = None) -> Columns:
    """`peak_gflops` is one rank's peak."""
    name = name.strip().lower()
    if export := _exports().get(name):
        return export(profile, peak_gflops)
    if name not in profile.module_tables:
        raise InputError(f"there is no table {name!r}; the tables are {', '.join(table_names(profile))}")
    return module_table(profile, name)
