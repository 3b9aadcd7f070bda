"""`ipm jobs`"""

import contextlib
import sys
import time

import click

from ipm.base.errors import InputError
from ipm.base.text import counted, format_duration
from ipm.commands._options import format_option
from ipm.site import slurm
from ipm.site.config import site_if_any
from ipm.site.folders import DAY_S
from ipm.site.own_jobs import own_runs
from ipm.views.text.aligned import aligned
from ipm.views.text.export import WRITERS

COLUMNS = ["job", "start", "program", "ranks", "wall_s", "state", "path"]
Row = tuple[str, str, str, int | None, float, str, str | None]


@click.command("jobs")
@click.option("--days", type=click.IntRange(1, 36_500), default=7, metavar="N", help="How far back.  [default: 7]")
@format_option("text", "csv", "json", help="An aligned table (the default), or CSV or JSON with each job's path.")
def command(days: int, form: str) -> None:
    """List your recent jobs.

    `ipm report --job` and `ipm top --job` take their ids.
    It looks in the centre's folder, in IPM_LOGDIR and in the current folder, and asks Slurm for running jobs.
    """
    rows: list[Row] = [
        (head.shown_id, _local(head.start), head.program, head.ranks, round(head.wall_s, 3), head.state, str(paths[0]))
        for head, paths, _ in own_runs(site_if_any(), days)
        if head.start + head.wall_s > time.time() - days * DAY_S
    ]
    with contextlib.suppress(InputError):  # There may be no Slurm.
        for job in slurm.own_running_jobs():
            if job.start.isdecimal():
                age_s = max(round(time.time() - int(job.start)), 0)
                rows.append((job.shown_id, _local(int(job.start)), job.name, None, age_s, "running", None))
    if form != "text":
        WRITERS[form](COLUMNS, iter(rows), sys.stdout)
    elif not rows:
        click.echo(f"No profiled job of yours ended in the last {counted(days, 'day')}.")
    else:
        cells = [
            [job, start, program, "" if ranks is None else f"{ranks:,}", format_duration(wall_s), state]
            for job, start, program, ranks, wall_s, state, _ in rows
        ]
        click.echo("\n".join(aligned([["Job", "started", "program", "ranks", "wall", "state"], *cells], {0, 1, 2, 5})))


def _local(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
