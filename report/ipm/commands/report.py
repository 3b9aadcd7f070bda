"""`ipm report`"""

from pathlib import Path

import click

from ipm.base.text import printable
from ipm.commands._options import PATH, peak_options, profile_argument
from ipm.model.machine import load_machine, peak_of
from ipm.readers import read_with_progress


@click.command("report")
@profile_argument
@click.option("-o", "--output", metavar="PAGE.html", type=PATH, help="Write the HTML page.")
@click.option("--full", is_flag=True, help="Print every finding, region, function, line, call, site and file.")
@peak_options
def command(path: Path, output: Path | None, full: bool, peak_gflops: float | None, machine_file: Path | None) -> None:
    """Say where a job's time went, and what to change.

    PROFILE is an *.ipm.xml file, gzipped or not, from this profiler or from IPM 0.98 to 2.0.6.
    """
    machine = load_machine(machine_file) if machine_file else None
    peak_gflops = peak_of(peak_gflops, machine)
    profile = read_with_progress(path)
    if output:
        from ipm.views.html import write_page

        write_page(profile, output, peak_gflops, machine)
        click.echo(printable(f"Wrote {output}"), err=True)
    else:
        from ipm.views.text.summary import summary

        click.echo(summary(profile, peak_gflops, full))
