"""`ipm diff`."""

import json
import math
import sys
from dataclasses import asdict
from pathlib import Path

import click

from ipm.analyses.comparison.changes import Changes, changes
from ipm.analyses.trust import absences
from ipm.base.errors import InputError
from ipm.commands._options import PATH, format_option
from ipm.model.profile import Profile
from ipm.readers import read_with_progress
from ipm.views.text.diff import Gate, as_markdown, as_text


def amount(_context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    """Refuses NaN too, which would make a gate that cannot fail."""
    if text is None:
        return None
    try:
        value = float(text.strip().removesuffix("%" if option.metavar == "PERCENT" else "s"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise InputError(f"{option.opts[0]} takes a number of 0 or more, such as 10 or 0.5, not {text!r}")
    return value


@click.command()
@click.argument("old_path", metavar="OLD", type=PATH)
@click.argument("new_path", metavar="NEW", type=PATH)
@click.option("--fail-above", metavar="PERCENT", callback=amount, help="Exit 1 if a region's time grew by more.")
@click.option(
    "--min-seconds",
    metavar="SECONDS",
    default="0.1",
    callback=amount,
    help="A shorter region is too noisy to fail. Default: 0.1.",
)
@format_option("text", "markdown", "json", help="For a terminal (the default), a pull request or a script.")
def command(old_path: Path, new_path: Path, fail_above: float | None, min_seconds: float, form: str) -> None:
    """Show what changed between two runs, and gate CI on it.

    \b
    ipm diff main.ipm.xml branch.ipm.xml --fail-above 10 --format markdown
    """
    old, new = read_with_progress(old_path), read_with_progress(new_path)
    gate = None if fail_above is None else Gate(fail_above, min_seconds)
    for profile in (old, new):
        if gate and profile.job.partial:
            refusal = f"{profile.path}: the profile is partial, and --fail-above needs two whole runs"
            raise InputError(". ".join([refusal, " ".join(absences(profile.job))]) if profile.job.absent else refusal)
    found = changes(old, new)
    if form == "json":
        click.echo(as_json(old, new, found, gate))
    else:
        click.echo((as_markdown if form == "markdown" else as_text)(old, new, found, gate))
    if gate and gate.failures(found):
        sys.exit(1)


def as_json(old: Profile, new: Profile, found: Changes, gate: Gate | None) -> str:
    lists = {
        table: [asdict(change) | {"region": change.region.name} for change in getattr(found, table)]
        for table in ("causes", "regions", "functions", "calls", "sites", "counts")
    }
    for region in lists["regions"]:
        region["parts"] = {f"{part}_s": seconds for part, seconds in region["parts"].items()}
    failed = [failure.region.name for failure in gate.failures(found)] if gate else []
    return json.dumps(
        lists | {"failed": failed, "absent": {"old": absences(old.job), "new": absences(new.job)}}, indent=1
    )
