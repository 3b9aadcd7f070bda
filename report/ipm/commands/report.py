"""`ipm report`"""

from pathlib import Path

import click

from ipm.base.text import printable
from ipm.commands._options import PATH, no_source_option, peak_options
from ipm.model.machine import load_machine, peak_of
from ipm.readers import read_with_progress


@click.command("report")
@click.argument("path", metavar="PROFILE", type=PATH, required=False)
@click.option("--job", metavar="ID", help="In place of a PROFILE: one of your jobs, ended or running.")
@click.option("-o", "--output", metavar="PAGE.html", type=PATH, help="Write the HTML page.")
@click.option("--full", is_flag=True, help="Print every finding, region, function, line, call, site and file.")
@no_source_option
@peak_options
def command(
    path: Path | None,
    job: str | None,
    output: Path | None,
    full: bool,
    no_source: bool,
    peak_gflops: float | None,
    machine_file: Path | None,
) -> None:
    """Say where a job's time went, and what to change.

    PROFILE is an *.ipm.xml file, gzipped or not, from this profiler or from IPM 0.98 to 2.0.6.
    """
    if (path is None) == (job is None):
        raise click.UsageError("Give either a PROFILE or --job ID.", click.get_current_context())
    machine = load_machine(machine_file) if machine_file else None
    peak_gflops = peak_of(peak_gflops, machine)
    if path:
        profile = read_with_progress(path)
    else:
        from ipm.site.finding import profile_of_job

        profile = profile_of_job((job or "").strip(), lambda note: click.echo(f"ipm: {printable(note)}", err=True))
    if output:
        from ipm.views.html import write_page

        write_page(profile, output, peak_gflops, machine, with_source=not no_source)
        click.echo(printable(f"Wrote {output}"), err=True)
    else:
        from ipm.views.text.summary import summary

        click.echo(summary(profile, peak_gflops, full))
