"""`ipm export`"""

import sys
from pathlib import Path

import click

from ipm.analyses.samples.notes import sample_notes
from ipm.base.errors import InputError
from ipm.base.text import printable
from ipm.commands._options import format_option, peak_options, profile_argument
from ipm.model.machine import load_machine, peak_of
from ipm.readers import read_with_progress
from ipm.tables import TABLE_NAMES, table
from ipm.tables.records import rows
from ipm.tables.samples import folded
from ipm.views.text.export import WRITERS, write_folded

TABLES = f"{', '.join(TABLE_NAMES)}, or a table that a module wrote"


@click.command("export")
@profile_argument
@click.option("--table", "name", metavar="NAME", help=f"Required for JSON and CSV: {TABLES}.")
@format_option("json", "csv", "folded", help="A JSON list of objects (the default), CSV, or stacks for a flame graph.")
@peak_options
def command(path: Path, name: str | None, form: str, peak_gflops: float | None, machine_file: Path | None) -> None:
    """Print one table of a profile. What is unknown is null in JSON and empty in CSV."""
    if form == "folded":
        _print_folded(path, name)
        return
    if name is None:
        raise InputError(f"name a table with --table: {TABLES}")
    peak_gflops = peak_of(peak_gflops, load_machine(machine_file) if machine_file else None)
    columns = table(read_with_progress(path), name, peak_gflops)
    WRITERS[form](list(columns), rows(columns), sys.stdout)


def _print_folded(path: Path, name: str | None) -> None:
    if name is not None and name.strip().lower() != "samples":
        raise InputError(f"--format folded prints the samples, and not the table {name!r}")
    profile = read_with_progress(path)
    if not len(profile.samples):
        raise InputError(printable(f"{path}: {' '.join(sample_notes(profile))}"))
    write_folded(folded(profile), sys.stdout)
