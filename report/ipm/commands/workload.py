"""`ipm workload`. Each subcommand imports its own libraries, which take longer to load than a small `add` to run."""

import os
import sys
from pathlib import Path
from typing import IO

import click

from ipm.base.errors import InputError
from ipm.base.text import counted, printable
from ipm.commands._options import PATH, format_option

store_argument = click.argument("store", type=PATH)
group_option = click.option("--group", metavar="NAME", help="Let this group read the store and its pages, from now on.")


@click.group()
def command() -> None:
    """Collect all of a centre's jobs, and learn from them."""


@command.command()
@store_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("-j", "--processes", type=click.IntRange(min=1), metavar="N", help="Readers. Default: one per core.")
@click.option("--all-findings", is_flag=True, help="Diagnose every job, not just the most wasteful. Slower.")
@group_option
def add(store: Path, paths: tuple[Path, ...], processes: int | None, all_findings: bool, group: str | None) -> None:
    """Add profiles, or folders of them, to STORE.

    STORE is a folder, made for you alone if it is missing. Jobs that are already in it are passed over, and a bad file
    is named and skipped. It is safe to interrupt this command, and to run two at once.
    """
    from ipm.workload import ingest
    from ipm.workload.access import group_id

    def say(message: str) -> None:
        click.echo(f"ipm: {printable(message)}", err=True)

    processes = processes or len(os.sched_getaffinity(0))
    tally = ingest.add(store, list(paths), processes, all_findings, say, group_id(group) if group else None)
    click.echo(tally)
    if 0 < tally.skipped == tally.handled:
        sys.exit(2)


@command.command()
@store_argument
@click.argument("listing", metavar="FILE", type=click.File(encoding="utf-8-sig", errors="replace"))
@group_option
def charges(store: Path, listing: IO[str], group: str | None) -> None:
    """Add what Slurm charged for each job to STORE.

    FILE is the output of sacct, and may be - for standard input. Jobs that are already in STORE are brought up to date.

    \b
    sacct --allusers --allocations --duplicates --parsable2 --starttime 2025-01-01 \\
      --format=JobID,JobIDRaw,User,Account,Partition,State,Start,End,ElapsedRaw,AllocTRES
    """
    from ipm.workload.access import group_id
    from ipm.workload.charges import add_charges

    click.echo(
        f"Noted the charges of {counted(add_charges(store, listing, group_id(group) if group else None), 'job')}."
    )


@command.command()
@store_argument
@click.option("-o", "--output", metavar="PAGE.html", required=True, type=PATH, help="The page.")
def report(store: Path, output: Path) -> None:
    """Write the page of STORE: who uses what, and what is wasted."""
    from ipm.views.html.workload import write_workload_page

    jobs = write_workload_page(store, output)
    click.echo(f"Wrote {printable(str(output))}: {counted(jobs, 'job')}.")


@command.command()
@store_argument
@click.argument("query")
@format_option("text", "csv", "json", help="An aligned table (the default), CSV, or a JSON list of objects.")
def sql(store: Path, query: str, form: str) -> None:
    """Query STORE, in DuckDB's SQL.

    Its tables are jobs, calls, sizes, causes, libraries and charges.

    \b
    ipm workload sql STORE "DESCRIBE jobs"
    ipm workload sql STORE "SELECT username, sum(core_hours) FROM jobs GROUP BY 1"
    """
    from ipm.views.text.export import WRITERS, json_value
    from ipm.workload.queries import connect, select

    with connect(store) as database:
        result = select(database, query)
        names = [column[0] for column in result.description]
        if form == "json" and len(set(names)) < len(names):
            raise InputError("two columns have the same name, which JSON cannot hold; rename one with AS")
        rows = iter(result.fetchone, None)
        WRITERS[form](names, map(json_value, rows) if form == "json" else rows, sys.stdout)
