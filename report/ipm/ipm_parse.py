"""`ipm_parse`: IPM 2's spelling of `ipm report`."""

import re
from pathlib import Path

import click

from ipm.cli import PlainCommand
from ipm.commands import report


@click.command("ipm_parse", cls=PlainCommand, context_settings={"help_option_names": ["-h", "-help", "--help"]})
@click.argument("path", metavar="PROFILE", type=click.Path(path_type=Path))
@click.option("-full", "--full", is_flag=True, help="Print every finding, region, call, site and file.")
@click.option("-html", "--html", is_flag=True, help="Write the page into this folder, named after the profile.")
@click.option("-o", "--output", metavar="PAGE.html", type=click.Path(path_type=Path), help="Write the page here.")
@click.pass_context
def main(context: click.Context, path: Path, full: bool, html: bool, output: Path | None) -> None:
    """Print a profile's summary or write its page, as `ipm report` does."""
    if html and not output:
        output = Path(re.sub(r"(\.xml)?(\.gz)?$", "", path.name) + ".html")
    context.invoke(report.command, path=path, output=output, full=full)
