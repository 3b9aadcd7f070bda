"""`ipm export`"""

import sys
from pathlib import Path

import click

from ipm.commands._peak_options import peak_options
from ipm.model.machine import load_machine, peak_of
from ipm.readers import read_with_progress
from ipm.tables import TABLE_NAMES, table
from ipm.tables.records import records
from ipm.views.text.export import write_csv, write_json


@click.command("export")
@click.argument("path", metavar="PROFILE", type=click.Path(path_type=Path))
@click.option("--table", "name", required=True, type=click.Choice(TABLE_NAMES, case_sensitive=False))
@click.option(
    "--format", "style", type=click.Choice(("json", "csv"), case_sensitive=False), default="json", show_default=True
)
@peak_options
def command(path: Path, name: str, style: str, peak_gflops: float | None, machine_file: Path | None) -> None:
    """Print one table of a profile. What is unknown is null in JSON and empty in CSV."""
    peak_gflops = peak_of(peak_gflops, load_machine(machine_file) if machine_file else None)
    columns = table(read_with_progress(path), name, peak_gflops)
    if style == "csv":
        write_csv(columns, records(columns), sys.stdout)
    else:
        write_json(records(columns), sys.stdout)
