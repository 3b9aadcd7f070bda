"""`ipm_parse`: IPM 2's spelling of `ipm report`, with the flags of both programs that had this name."""

import re
import sys
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import click

from ipm.base.errors import InputError
from ipm.base.numpy_loading import load_numpy
from ipm.base.text import printable
from ipm.cli import PlainCommand
from ipm.commands._options import PATH, Command

FORMS = {
    "full": "Print every finding, region, call, site and file.",
    "i": "A line per file: IPM's version, the ranks and the program.",
    "p": "A line per file: the wall time and its parts.",
    "w": "A line per file: the job, its user and its size.",
    "summary": "A line per file: sums and extremes over the ranks.",
    "mpi": "A line per row: 0 0 RANK CALL BYTES RANK PEER REGION COUNT TOTAL MIN MAX.",
    "json": "A line per file: every table, as a JSON object.",
}
NEEDLESS = ("q", "debug", "force-topology", "x")
LACKING = {
    "sql": "`ipm workload add` and `ipm workload sql` answer queries on profiles",
    "cube": "use -html, or `ipm export` for other tools",
    "dot": "profiles do not hold the order of calls; `ipm export --table traffic` has who sends to whom",
    "t": "profiles hold no trace, and -html finds a grid of ranks by itself",
    "k": "keys are not packed here; -mpi prints each row's fields",
    "e": "`ipm report` says whether the table overflowed",
}


def _refuse(_context: click.Context, option: click.Parameter, is_given: bool) -> None:
    if is_given:
        raise InputError(f"{option.opts[0]} of IPM 2 is not available: {LACKING[option.opts[0][1:]]}")


def _flags(command: Command) -> Command:
    for name, about in reversed(FORMS.items()):
        command = click.option(f"-{name}", f"--{name}", name, is_flag=True, help=about)(command)
    for name in (*NEEDLESS, *LACKING):
        refusal = _refuse if name in LACKING else None
        command = click.option(f"-{name}", is_flag=True, hidden=True, expose_value=False, callback=refusal)(command)
    return command


@click.command("ipm_parse", cls=PlainCommand, context_settings={"help_option_names": ["-h", "-help", "--help"]})
@click.argument("paths", metavar="PROFILE...", nargs=-1, required=True, type=PATH)
@click.option(
    "-html", "--html", "-devel", is_flag=True, help="Write each page into this folder, named after its profile."
)
@click.option("-o", "--output", metavar="PAGE.html", type=PATH, help="Write the page here.")
@_flags
def main(paths: tuple[Path, ...], html: bool, output: Path | None, **flags: bool) -> None:
    """Print profiles' summaries or write their pages, as `ipm report` does. A bad file does not stop the others."""
    if html and not output and paths[1:] and paths[-1].suffix.lower() in (".html", ".htm"):
        output, paths = paths[-1], paths[:-1]
    if output and len(paths) > 1:
        raise InputError(
            f"{output} is one page, and there are {len(paths)} profiles; -html alone names a page for each"
        )
    pages = [output] if output else _page_names(paths) if html else [None] * len(paths)
    chosen = [name for name in FORMS if flags[name] and not (name == "full" and pages[0])]
    load_numpy()
    if flags["summary"]:
        from ipm.views.text.ipm_parse import SUMMARY_HEADING

        click.echo(SUMMARY_HEADING)
    failures = 0
    for path, page in zip(paths, pages, strict=True):
        if len(paths) > 1 and not page and (flags["full"] or not chosen):
            click.echo(printable(f"==> {path} <=="))
        try:
            _show(path, chosen, page)
        except InputError as error:
            click.echo(f"ipm_parse: {printable(str(error))}", err=True)
            failures += 1
    if failures:
        sys.exit(2)


def _page_names(paths: Iterable[Path]) -> list[Path | None]:
    """Profiles of one name, from different folders, get numbers."""
    pages: list[Path | None] = []
    for stem in (re.sub(r"(\.xml)?(\.gz)?$", "", path.name) for path in paths):
        names = (Path(f"{stem}.html" if number == 1 else f"{stem}.{number}.html") for number in count(1))
        pages.append(next(name for name in names if name not in pages))
    return pages


def _show(path: Path, forms: list[str], page: Path | None) -> None:
    from ipm.readers import read_with_progress
    from ipm.views.text.ipm_parse import LINES

    profile = read_with_progress(path)
    if page:
        from ipm.views.html import write_page

        write_page(profile, page, with_source=False)
        click.echo(printable(f"Wrote {page}"), err=True)
    for form in forms or ([] if page else ["terse"]):
        sys.stdout.writelines(f"{line}\n" for line in LINES[form](profile))
