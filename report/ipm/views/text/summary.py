"""A profile's summary in plain text."""

import textwrap

import numpy as np

from ipm.analyses.breakdown import breakdown, region_means, tree_order
from ipm.analyses.efficiency import efficiency
from ipm.analyses.findings import findings
from ipm.analyses.hangs.explain import explain_hang
from ipm.analyses.sites import sources
from ipm.analyses.totals import site_totals, totals
from ipm.analyses.trust import is_terse, profiler_cost_s
from ipm.base.text import counted, format_bytes, format_number, format_percent, format_seconds, printable
from ipm.model.columns import Groups, ratio
from ipm.model.profile import MAIN, NONE, Profile
from ipm.views.text.aligned import aligned

WIDTH = 100
LEAST_SHARE_SHOWN = 0.001  # a warning about the profile itself may have next to nothing at stake
PARTS = {"CALC": "calc_s", "MPI": "mpi_s", "IO": "io_s", "LBST": "lbst_s"}
MOST_FINDINGS, MOST_REGIONS, MOST_LINES = 5, 20, 8


def summary(profile: Profile, peak_gflops: float | None = None, full: bool = False) -> str:
    """`full` leaves no finding, region, call, site or file out."""
    sections = (
        _heading(profile),
        verdict(profile, full),
        _parts(profile, peak_gflops),
        region_lines(profile, None if full else MOST_REGIONS),
        *(section(profile, None if full else MOST_LINES) for section in (_calls, _sites, _files)),
    )
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def verdict(profile: Profile, full: bool = False) -> list[str]:
    """Why a job hung, if it did, and its findings."""
    found = findings(profile)
    shown = found if full else found[:MOST_FINDINGS]
    lines = hang_lines(profile)
    lines.append("Findings" if found else "No findings: no known problem costs 5% of the run.")
    for number, finding in enumerate(shown, 1):
        stake = f"{format_seconds(finding.seconds)} at stake, {format_percent(finding.share)} of the run"
        lines.append(f"{number:3}. {finding.title}" + (f": {stake}" if finding.share >= LEAST_SHARE_SHOWN else ""))
        lines += _wrapped(finding.problem, 5) + _wrapped(finding.advice, 5)
    return lines + _more(len(found) - len(shown), "finding")


def hang_lines(profile: Profile) -> list[str]:
    hang = explain_hang(profile)
    if not hang:
        return []
    lines = _wrapped(hang.verdict, 0)
    for wait in hang.waits[:MOST_LINES]:
        place = "" if wait.site == NONE else f", at {sources(profile)[wait.site]}"
        lines += _wrapped(f"{wait.text} ({format_seconds(wait.seconds)}){place}", 2)
    return [*lines, *_more(len(hang.waits) - MOST_LINES, "wait", hint=""), ""]


def _wrapped(text: str, indent: int) -> list[str]:
    lines = textwrap.wrap(printable(text), WIDTH - indent, break_long_words=False, break_on_hyphens=False)
    return [" " * indent + line for line in lines]


def _more(count: int, noun: str, hint: str = "; `ipm report --full` lists all") -> list[str]:
    return [f"({counted(count, f'more {noun}')}{hint})"] if count > 0 else []


def _heading(profile: Profile) -> list[str]:
    job, cost_s = profile.job, profiler_cost_s(profile)
    size = f"{counted(job.ranks, 'rank')} on {counted(len(profile.hosts), 'host')}, {format_seconds(job.wall_s)}"
    notes = [f"Partial profile of {counted(len(profile.tasks), 'rank')}" if job.partial else "Complete profile"]
    notes += [f"written by IPM {job.ipm_version}"] * (job.format == 0)
    notes += ["terse, so without sizes, peers or sites"] * is_terse(profile)
    notes += ["some detail lost"] * bool(profile.lost)
    if cost_s is not None and job.wall_s:
        notes.append(f"the profiler cost about {format_percent(cost_s / job.wall_s)} of the run")
    command = job.command if len(job.command) <= 2 * WIDTH else f"{job.command[: 2 * WIDTH]} ..."
    return [printable(f"{command or job.name}: {size}"), printable("; ".join(notes) + ".")]


def _parts(profile: Profile, peak_gflops: float | None) -> list[str]:
    whole = breakdown(profile).where(profile.times.region == MAIN)
    rows = [["Time a rank", "mean", "share", "least", "rank", "most", "rank"]]
    for name, column in {"wall": "wall_s", **PARTS, "waiting in MPI": "wait_s"}.items():
        seconds = getattr(whole, column)
        if not np.isnan(seconds).any():
            share = format_percent(seconds.sum() / whole.wall_s.sum() if whole.wall_s.any() else None)
            ends = [(format_seconds(seconds[at]), str(whole.rank[at])) for at in (seconds.argmin(), seconds.argmax())]
            rows.append([name, format_seconds(seconds.mean()), share, *ends[0], *ends[1]])
    pop = efficiency(profile)
    return [
        *aligned(rows, {0}),
        f"Parallel efficiency {format_percent(pop.parallel[MAIN])} = load balance "
        f"{format_percent(pop.load_balance[MAIN])} x communication {format_percent(pop.communication[MAIN])}",
        *_rates(profile, peak_gflops),
    ]


def _rates(profile: Profile, peak_gflops: float | None) -> list[str]:
    means, memory = region_means(profile), np.fmax.reduce(profile.tasks.memory_bytes)
    facts = [
        (means.gflops[MAIN], f"{format_number(means.gflops[MAIN])} Gflop/s"),
        (peak := means.percents_of_peak(peak_gflops)["pct_peak"][MAIN], f"{format_percent(peak / 100)} of peak"),
        (means.io_mb_per_s[MAIN], f"file I/O at {format_number(means.io_mb_per_s[MAIN])} MB/s"),
        (memory, f"up to {format_bytes(memory)} of memory"),
    ]
    known = [text for value, text in facts if not np.isnan(value)]
    return [f"A rank: {', '.join(known)}"] if known else []


def region_lines(profile: Profile, most: int | None) -> list[str]:
    if len(profile.regions) == 2:
        return []
    means, balance = region_means(profile), efficiency(profile).load_balance
    shares = [ratio(getattr(means, column), means.wall_s) for column in (*PARTS.values(), "wait_s")]
    shown = set(np.argsort(-means.longest_s, kind="stable")[:most].tolist())
    rows = [["Region", "ranks", "time", *PARTS, "waiting", "balance"]]
    for region in (region for region in tree_order(profile) if region in shown):
        label, _, path = profile.regions[region]
        name = label if region == MAIN else "  " * min(len(path), 12) + label
        percents = [format_percent(column[region]) for column in (*shares, balance)]
        rows.append([name, f"{means.ranks[region]:,}", format_seconds(means.wall_s[region]), *percents])
    return aligned(rows, {0}) + _more(len(profile.regions) - len(shown), "region")


def _cost_cells(profile: Profile, count: int, moved: int, seconds: float) -> list[str]:
    wall_s = profile.tasks.wall_s.sum()
    return [
        f"{count:,}",
        format_bytes(moved),
        format_seconds(seconds),
        format_percent(seconds / wall_s if wall_s else None),
    ]


def _calls(profile: Profile, most: int | None) -> list[str]:
    sums = totals(profile, profile.rows.call)
    rows = [["Call, all ranks", "count", "bytes", "time", "share"]]
    for at in np.argsort(-sums.seconds, kind="stable")[:most]:
        call = profile.calls[profile.rows.call[sums.row[at]]]
        rows.append([call, *_cost_cells(profile, sums.count[at], sums.bytes[at], sums.seconds[at])])
    return aligned(rows, {0}) + _more(len(sums) - len(rows) + 1, "call") if len(sums) else []


def _sites(profile: Profile, most: int | None) -> list[str]:
    sites = [site for site in site_totals(profile) if site.source]
    rows = [["Site, all ranks", "count", "bytes", "time", "share", "at"]]
    for site in sites[:most]:
        rows.append([site.call, *_cost_cells(profile, site.count, site.bytes, site.seconds), str(site.source)])
    return aligned(rows, {0, 5}) + _more(len(sites) - len(rows) + 1, "site") if sites else []


def _files(profile: Profile, most: int | None) -> list[str]:
    files = profile.files
    same = Groups(files.file)
    ranks, read, written = same.size(), same.sum(files.bytes_read), same.sum(files.bytes_written)
    seconds = same.sum(files.read_s + files.write_s + files.meta_s)
    rows = [["File, all ranks", "ranks", "read", "written", "time"]]
    for at in np.argsort(-seconds, kind="stable")[:most]:
        path = profile.paths[files.file[same.member[at]]]
        rows.append(
            [path, f"{ranks[at]:,}", format_bytes(read[at]), format_bytes(written[at]), format_seconds(seconds[at])]
        )
    return aligned(rows, {0}) + _more(len(same) - len(rows) + 1, "file") if len(same) else []
