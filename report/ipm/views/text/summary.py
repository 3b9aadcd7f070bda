"""A profile's summary in plain text."""

from collections.abc import Callable, Container
from itertools import islice

import numpy as np

from ipm.analyses.breakdown import tree_order
from ipm.analyses.findings import findings
from ipm.analyses.profiler_cost import profiler_cost_s
from ipm.analyses.resources.threads import thread_counts, thread_efficiency
from ipm.analyses.samples.functions import file_name
from ipm.analyses.samples.notes import sample_notes
from ipm.analyses.sites import chain_text
from ipm.analyses.trust import absences, is_terse
from ipm.base.text import counted, format_bytes, format_number, format_percent, format_seconds, printable
from ipm.model.columns import largest, pick, ratio
from ipm.model.profile import MAIN, Job, Profile
from ipm.tables import breakdown, calls, cores, samples, sites
from ipm.tables.account_outline import outline
from ipm.tables.records import Columns, Record, length, records
from ipm.views.text import communicators, files, hang, resources
from ipm.views.text.account import account_lines
from ipm.views.text.aligned import WIDTH, aligned, more_lines, wrapped

LEAST_SHARE_SHOWN = 0.001  # a warning about the profile itself may have next to nothing at stake
MOST_FINDINGS, MOST_REGIONS, MOST_LINES = 5, 20, 8


def summary(profile: Profile, peak_gflops: float | None = None, full: bool = False) -> str:
    """`full` leaves no finding, region, function, line, call, site, communicator or family of files out."""
    most = None if full else MOST_LINES
    sections = (
        _heading(profile),
        verdict(profile, full),
        _parts(profile, peak_gflops),
        region_lines(profile, None if full else MOST_REGIONS),
        *_inside_calc(profile, most),
        _listing("host", cores.by_host(profile), most, resources.host_cells),
        resources.thread_lines(profile, most),
        _listing("call", calls.by_call(profile), most, _call_cells),
        _listing("site", sites.by_site(profile), most, _site_cells),
        communicators.communicator_lines(profile, most),
        files.family_lines(profile, most),
    )
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def verdict(profile: Profile, full: bool = False) -> list[str]:
    """The account, why a job hung if it did, its findings, and where its ranks were."""
    found = findings(profile)
    shown = found if full else found[:MOST_FINDINGS]
    lines = [*account_lines(profile), *hang.lines_before_findings(profile)]
    lines.append("Findings" if found else _all_clear(profile))
    for number, finding in enumerate(shown, 1):
        stake = f"{format_seconds(finding.seconds)} at stake, {format_percent(finding.share)} of the run"
        lines.append(f"{number:3}. {finding.title}" + (f": {stake}" if finding.share >= LEAST_SHARE_SHOWN else ""))
        lines += wrapped(finding.problem, 5) + wrapped(finding.advice, 5)
    return lines + more_lines(len(found) - len(shown), "finding") + hang.stack_lines(profile, full)


def _all_clear(profile: Profile) -> str:
    account = outline(profile)
    useful = f" Useful work takes {format_percent(account.useful.share)} of it." if account else ""
    return f"No findings: no known problem costs 5% of the run.{useful}"


def _absent_lines(job: Job) -> list[str]:
    return [line for sentence in absences(job) for line in wrapped(sentence, 0)]


def _heading(profile: Profile) -> list[str]:
    job = profile.job
    size = f"{counted(job.ranks, 'rank')} on {counted(len(profile.hosts), 'host')}, {format_seconds(job.wall_s)}"
    command = job.command if len(job.command) <= 2 * WIDTH else f"{job.command[: 2 * WIDTH]} ..."
    return [printable(f"{command or job.name}: {size}"), trust_line(profile), *_absent_lines(job)]


def trust_line(profile: Profile) -> str:
    job, cost_s = profile.job, profiler_cost_s(profile)
    notes = [f"Partial profile of {counted(len(profile.tasks), 'rank')}" if job.partial else "Complete profile"]
    if job.format == 0:
        notes.append(f"written by IPM {job.ipm_version}")
    if is_terse(profile):
        notes.append("terse, so without sizes, peers or sites")
    if profile.lost:
        notes.append("some detail lost")
    if cost_s is not None and job.wall_s:
        share = f"about {format_percent(cost_s / job.wall_s)}" if cost_s >= job.wall_s / 1000 else "under 0.1%"
        notes.append(f"the profiler cost {share} of the run")
    return printable("; ".join(notes) + ".")


def _parts(profile: Profile, peak_gflops: float | None) -> list[str]:
    spreads = breakdown.spreads(breakdown.by_rank(profile))
    whole = pick(breakdown.by_region(profile, peak_gflops), MAIN)
    labels = {"wall": "wall", **{part: part.upper() for part in profile.parts}, "wait": "waiting in MPI"}
    rows = [["Time per rank", "mean", "share", "least", "rank", "most", "rank"]]
    for name, label in labels.items():
        if (time := spreads[f"{name}_s"]) and time["ranks"] == whole["ranks"]:
            ends = [(format_seconds(time[end]), str(time[f"{end}_rank"])) for end in ("least", "most")]
            share = format_percent(time["mean"] / whole["wall_s"] if whole["wall_s"] else None)
            rows.append([label, format_seconds(time["mean"]), share, *ends[0], *ends[1]])
    return [
        *aligned(rows, {0}),
        f"Parallel efficiency {format_percent(whole['parallel'])} = load balance "
        f"{format_percent(whole['load_balance'])} x communication {format_percent(whole['communication'])}",
        *_thread_efficiency(profile),
        *_rates(whole, np.fmax.reduce(profile.tasks.memory_bytes)),
        *resources.memory_lines(profile),
        *resources.start_lines(profile),
    ]


def _thread_efficiency(profile: Profile) -> list[str]:
    most = int(thread_counts(profile).max())
    if most < 2 or np.isnan(share := thread_efficiency(profile)[MAIN]):
        return []
    return [f"Thread efficiency {format_percent(share)}, with up to {most:,} compute threads in a rank"]


def _rates(whole: Record, memory_bytes: float) -> list[str]:
    facts = [
        (whole["gflops"], f"{format_number(whole['gflops'])} Gflop/s"),
        (whole["pct_peak"], f"{format_percent(whole['pct_peak'] / 100)} of peak"),
        (whole["io_mb_per_s"], f"file I/O at {format_number(whole['io_mb_per_s'])} MB/s"),
        (memory_bytes, f"up to {format_bytes(memory_bytes)} of memory"),
    ]
    known = [text for value, text in facts if not np.isnan(value)]
    return [f"Per rank: {', '.join(known)}"] if known else []


def region_lines(profile: Profile, most: int | None) -> list[str]:
    if not profile.has_regions:
        return []
    means = breakdown.by_region(profile)
    shares = [ratio(means[f"{name}_s"], means["wall_s"]) for name in (*profile.parts, "wait")]
    shown = set(largest(means["longest_s"], most).tolist())
    rows = [["Region", "ranks", "time", *map(str.upper, profile.parts), "waiting", "balance"]]
    for region in (region for region in tree_order(profile) if region in shown):
        label, _, path = profile.regions[region]
        name = label if region == MAIN else "  " * min(len(path), 12) + label
        percents = [format_percent(column[region]) for column in (*shares, means["load_balance"])]
        rows.append([name, f"{means['ranks'][region]:,}", format_seconds(means["wall_s"][region]), *percents])
    return aligned(rows, {0}) + more_lines(len(profile.regions) - len(shown), "region")


def _inside_calc(profile: Profile, most: int | None) -> list[list[str]]:
    notes = [line for note in sample_notes(profile) for line in wrapped(note, 0)] if profile.job.format else []
    if not (calc := samples.inside_calc(profile)):
        return [notes]
    late, usual = calc.ranks.late, calc.ranks.usual
    main = [row for row in records(calc.categories) if row["share"] >= LEAST_SHARE_SHOWN]
    shares = ", ".join(f"{row['category']} {format_percent(row['share'])}" for row in main)

    def times(row: Record) -> dict[str, str]:
        cells = {"per rank": format_seconds(row["seconds"]), "share": format_percent(row["share"])}
        pair = {f"rank {late}": format_seconds(row["late_s"]), f"rank {usual}": format_seconds(row["usual_s"])}
        return cells | pair if late != usual else cells

    def function_cells(row: Record) -> dict[str, str]:
        name = row["function"]
        if row["named_caller"]:
            name += f" under {row['named_caller']}"
        elif row["module"] and not name.startswith(f"{file_name(row['module'])}+"):
            name += f" ({file_name(row['module'])})"
        return times(row) | {"category": row["category"], "function": name}

    def line_cells(row: Record) -> dict[str, str]:
        return times(row) | {"category": row["category"], "line": str(row["line"])}

    ranks = f" Rank {late} has most CALC, and rank {usual} is a usual one." if late != usual else ""
    heading = wrapped(f"Inside CALC, by CPU time of all threads: {shares}.{ranks}", 0)
    texts = {2, 3} if late == usual else {4, 5}
    has_lines = any(line.line for line in calc.lines["line"])
    lines = _listing("line", calc.lines, most, line_cells, texts) if has_lines else []
    return [heading + _listing("function", calc.functions, most, function_cells, texts), lines, notes]


def _listing(
    noun: str,
    table: Columns,
    most: int | None,
    cells: Callable[[Record], dict[str, str]],
    text_columns: Container[int] = (0, 5),
) -> list[str]:
    """The first rows of a table. `cells` gives a row's texts by their headings."""
    rows = [cells(record) for record in islice(records(table), most)]
    if not rows:
        return []
    lines = aligned([list(rows[0]), *(list(row.values()) for row in rows)], text_columns)
    return lines + more_lines(length(table) - len(rows), noun)


def _call_cells(row: Record, heading: str = "Call, all ranks") -> dict[str, str]:
    return {
        heading: row["call"],
        "count": f"{row['count']:,}",
        "bytes": format_bytes(row["bytes"]),
        "time": format_seconds(row["seconds"]),
        "share": format_percent(row["share"]),
    }


def _site_cells(row: Record) -> dict[str, str]:
    source = row["source"]
    place = f"{source}, called from {chain_text(source.called_from)}" if source.called_from else str(source)
    return _call_cells(row, "Site, all ranks") | {"at": place}
