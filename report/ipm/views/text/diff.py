"""The changes between two runs, for a terminal and as Markdown."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ipm.analyses.comparison.changes import Changes, CountChange, TimeChange
from ipm.analyses.trust import absences
from ipm.base.text import UNKNOWN, counted, format_bytes, format_seconds, printable
from ipm.model.profile import Profile
from ipm.views.text.aligned import aligned

ROWS_SHOWN = 10
TIME_HEADER = ("old", "new", "change", "%")
Quote = Callable[[str], str]  # makes a user's text harmless


class Gate(NamedTuple):
    percent: float
    least_s: float

    def failures(self, found: Changes) -> list[TimeChange]:
        return [region for region in found.regions if region.grew_above(self.percent, self.least_s)]


class Section(NamedTuple):
    title: str
    names: int  # how many of the first columns hold the user's text
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    if_empty: str = ""  # without it, an empty section is left out


def as_text(old: Profile, new: Profile, found: Changes, gate: Gate | None) -> str:
    lines = list(opening(old, new, found, printable))
    for section in sections(found):
        table = aligned([section.header, *section.rows[:ROWS_SHOWN]], range(section.names))
        lines += ["", section.title, *(table if section.rows else [section.if_empty]), *left_out(section)]
    if gate:
        headline, *details = verdict(found, gate, printable)
        lines += ["", headline, *(f"  {detail}" for detail in details)]
    return "\n".join(lines)


def as_markdown(old: Profile, new: Profile, found: Changes, gate: Gate | None) -> str:
    blocks = ["### Performance changes"]
    if gate:
        headline, *details = verdict(found, gate, markdown_code)
        blocks += [f"**{headline}**", "\n".join(f"- {detail}" for detail in details)]
    blocks += opening(old, new, found, markdown_code)
    for section in sections(found):
        blocks += [f"#### {section.title}", markdown_table(section) if section.rows else section.if_empty]
        blocks += left_out(section)
    return "\n\n".join(filter(None, blocks))


def markdown_table(section: Section) -> str:
    names = section.names
    rule = ["---"] * names + ["--:"] * (len(section.header) - names)
    rows = [[*map(markdown_code, row[:names]), *row[names:]] for row in section.rows[:ROWS_SHOWN]]
    return "\n".join(f"| {' | '.join(row)} |" for row in [list(section.header), rule, *rows])


def markdown_code(text: str) -> str:
    """Backticks cannot hold a backtick or, in a table, a bar; character references can hold anything."""
    text = printable(text)
    if re.fullmatch(r"[\w ./:+(),-]+", text):
        return f"`{text}`"
    return "<code>" + re.sub(r"[!-/:-@\[-`{-~]", lambda match: f"&#{ord(match[0])};", text) + "</code>"


def left_out(section: Section) -> list[str]:
    more = len(section.rows) - ROWS_SHOWN
    return [f"and {more:,} smaller; --format json lists all"] if more > 0 else []


def opening(old: Profile, new: Profile, found: Changes, quote: Quote) -> Iterator[str]:
    yield f"From {quote(old.path.name)} to {quote(new.path.name)}"
    yield f"Wall time: {from_to(found.whole)}."
    cause = found.main_cause()
    if cause and abs(found.whole.percent or 0) >= 1:
        part = max(cause.parts, key=lambda part: cause.parts[part] * cause.change_s)
        yield f"Most of the change is in region {quote(cause.region.name)}, chiefly {part.upper()}."
    if old.job.ranks != new.job.ranks:
        yield f"Note: the runs differ in size, {old.job.ranks:,} and {new.job.ranks:,} ranks."
    if old.job.name != new.job.name:
        yield f"Note: the programs differ, {quote(old.job.name)} and {quote(new.job.name)}."
    for which, profile in (("old", old), ("new", new)):
        if profile.job.partial:
            effect = (
                "its times and counts fall short" if profile.cut_short else "it counts only the ranks that it holds"
            )
            yield " ".join([f"Note: the {which} profile is partial, so {effect}.", *map(quote, absences(profile.job))])


def verdict(found: Changes, gate: Gate, quote: Quote) -> list[str]:
    """A headline, then each region that fails."""
    failures = gate.failures(found)
    if not failures:
        return [f"PASS: no region of {gate.least_s:g} s or more grew by more than {gate.percent:g}%."]
    regions = [f"{quote(failure.region.name)}: {from_to(failure)}" for failure in failures]
    return [f"FAIL: time grew by more than {gate.percent:g}% in:", *regions]


def sections(found: Changes) -> list[Section]:
    regions = [(it.region.name, *times(it), *map(signed_seconds, it.parts.values())) for it in found.regions]
    every = [
        Section(
            "Causes (the account; mean over ranks)",
            1,
            ("cause", *TIME_HEADER),
            [(it.title, *times(it)) for it in found.causes],
        ),
        Section(
            "Regions (slowest rank; parts are means)",
            1,
            ("region", *TIME_HEADER, *map(str.upper, found.whole.parts)),
            regions,
        ),
        Section(
            "Functions (sampled CPU time in CALC; mean over ranks)",
            2,
            ("function", "module", *TIME_HEADER),
            [(it.function, it.module, *times(it)) for it in found.functions],
        ),
        Section(
            "Calls (mean over ranks)",
            2,
            ("call", "region", *TIME_HEADER),
            [(it.call, it.region.name, *times(it)) for it in found.calls],
        ),
        Section(
            "Sites (mean over ranks)",
            3,
            ("site", "call", "region", *TIME_HEADER),
            [(it.site, it.call, it.region.name, *times(it)) for it in found.sites],
        ),
        Section(
            "Counts and bytes (all ranks; noise cannot cause these)"
            if found.counted_ranks is None
            else f"Counts and bytes (the {counted(found.counted_ranks, 'rank')} that both profiles hold)",
            2,
            ("call", "region", "old count", "new count", "old bytes", "new bytes", "change"),
            [counts(it) for it in found.counts],
            "No change.",
        ),
    ]
    return [section for section in every if section.rows or section.if_empty]


def times(change: TimeChange) -> tuple[str, ...]:
    return format_seconds(change.old_s), format_seconds(change.new_s), signed_seconds(change.change_s), percent(change)


def counts(change: CountChange) -> tuple[str, ...]:
    grown = change.new_bytes - change.old_bytes
    sizes = (format_bytes(change.old_bytes), format_bytes(change.new_bytes), signed(grown, format_bytes))
    return change.what, change.region.name, f"{change.old_count:,}", f"{change.new_count:,}", *sizes


def from_to(change: TimeChange) -> str:
    return f"{format_seconds(change.old_s)} to {format_seconds(change.new_s)} ({percent(change)})"


def signed_seconds(seconds: float) -> str:
    return signed(round(seconds, 9), format_seconds) if round(seconds, 9) else "0"


def signed(value: float, as_text: Callable[[float], str]) -> str:
    return f"+{as_text(value)}" if value > 0 else as_text(value)


def percent(change: TimeChange) -> str:
    if change.old_s is None or change.new_s is None:
        return "new" if change.old_s is None else "gone"
    return UNKNOWN if change.percent is None else f"{round(change.percent, 1) or 0:+,.1f}%"
