"""`ipm compare`."""

import io
import os
from itertools import cycle
from pathlib import Path

import click

from ipm.analyses.comparison.runs import Run, summarise
from ipm.analyses.comparison.scaling import Comparison, compare
from ipm.base.errors import InputError, cause_of
from ipm.base.output import write_file
from ipm.base.text import counted, printable
from ipm.commands._options import PATH, format_option, no_source_option
from ipm.model.machine import load_machine, peak_of
from ipm.readers import read_with_progress
from ipm.tables.comparison import comparison_table
from ipm.tables.records import rows
from ipm.views.html.compare import compare_page
from ipm.views.html.run_pages import RunPages
from ipm.views.text.compare import regions_text, summary_text
from ipm.views.text.export import WRITERS

PAPERS_REGION = "remap"


@click.command()
@click.argument("paths", metavar="PROFILE...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", type=PATH, metavar="PAGE.html", help="Write the page (or .json or .csv) to this file.")
@click.option("--weak", is_flag=True, help="The problem grows with the ranks. Default: it is fixed.")
@format_option("text", "json", "csv", help="What to print: tables (the default), or a row for each region of each run.")
@click.option("--machine", "machines", type=PATH, multiple=True, metavar="FILE", help="A file from `ipm calibrate`.")
@click.option(
    "--peak-gflops", "peaks", type=float, multiple=True, metavar="X", help="Peak per rank. Default: the DGEMM rate."
)
@click.option("--leave-out", metavar="REGION", help="The region that percent of peak first leaves out. Default: remap.")
@click.option("--no-run-pages", is_flag=True, help="Write no page for a run that has none beside its profile.")
@no_source_option
def command(
    paths: tuple[Path, ...],
    output: Path | None,
    weak: bool,
    form: str,
    machines: tuple[Path, ...],
    peaks: tuple[float, ...],
    leave_out: str | None,
    no_run_pages: bool,
    no_source: bool,
) -> None:
    """Compare runs across rank counts, machines or versions.

    Efficiency is against the finished run with the fewest cores, or the first of those. Give --machine or
    --peak-gflops once for all profiles, or once for each in their order.

    \b
    ipm compare runs/*/*.ipm.xml --machine machine.json -o scaling.html
    """
    # In `-o *.ipm.xml`, with the page's name forgotten, the first profile would be lost.
    if output and output.name.lower().endswith((".xml", ".xml.gz")):
        raise InputError(f"-o {output} looks like a profile; give the page a name that ends in .html")
    each_peak = _peaks(len(paths), machines, peaks)
    runs = [summarise(read_with_progress(path), peak) for path, peak in zip(paths, each_peak, strict=True)]
    if leave_out is not None and not any(key.is_called(leave_out) for run in runs for key in run.regions):
        raise InputError(f"--leave-out: no profile has a region {leave_out!r}")
    comparison = compare(runs, weak, PAPERS_REGION if leave_out is None else leave_out)
    pages = None
    if output:
        if (kind := output.suffix.lower().removeprefix(".")) in ("json", "csv"):
            text = _rows(comparison, kind)
        else:
            pages = _run_pages(output, runs, not no_run_pages, not no_source)
            text = compare_page(comparison, pages.links if pages else {})
        write_file(output, text, inputs=[*paths, *machines])
    if form != "text":
        click.echo(_rows(comparison, form), nl=False)
    elif output:
        more = f", and {counted(pages.written, 'page')} in {pages.folder}" if pages and pages.written else ""
        click.echo(f"{summary_text(comparison)}\n\nWrote {printable(f'{output}{more}')}")
    else:
        click.echo(f"{summary_text(comparison)}\n\n{regions_text(comparison)}")


def _run_pages(output: Path, runs: list[Run], writes: bool, with_source: bool) -> RunPages | None:
    """A page that goes to a pipe or through a link has no folder for its links to start from."""
    if os.path.islink(output) or (os.path.exists(output) and not output.is_file()):  # noqa: PTH110, PTH114 (never raise)
        return None
    pages = RunPages(output, with_source)
    try:
        pages.link_existing(runs)
        if writes:
            pages.write_missing(runs)
    except (InputError, OSError) as error:
        if output.parent.is_dir() and os.access(output.parent, os.W_OK):  # Otherwise the page itself fails next.
            click.echo(f"ipm: some runs have no page: {printable(cause_of(error))}", err=True)
    return pages


def _peaks(profiles: int, machines: tuple[Path, ...], peaks: tuple[float, ...]) -> list[float | None]:
    for option, times in (("--machine", len(machines)), ("--peak-gflops", len(peaks))):
        if times not in (0, 1, profiles):
            raise InputError(
                f"{option} is given {times} times for {counted(profiles, 'profile')}; give it once, or once for each"
            )
    each_peak, each_machine = cycle(peaks), cycle(map(load_machine, machines))
    return [peak_of(next(each_peak, None), next(each_machine, None)) for _ in range(profiles)]


def _rows(comparison: Comparison, form: str) -> str:
    columns, out = comparison_table(comparison), io.StringIO()
    WRITERS[form](list(columns), rows(columns), out)
    return out.getvalue()
