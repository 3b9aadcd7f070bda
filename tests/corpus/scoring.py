"""Scores the findings on a set of cases against what was planted."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import ipm
from corpus.case import Case, Fault, twins

NAMED_PERCENT, PRICED_PERCENT, PRICE_TOLERANCE = 90, 80, 0.25
HEADING = f"{'case':<29}{'first finding':<25}{'rank':>4}{'sick s':>8}{'fixed':>7}{'saves':>7}{'said':>7}  second"
Finding = dict[str, Any]


class Report(NamedTuple):
    findings: list[Finding]
    wall_s: float
    before_init_s: float


def report_of(profile: Path) -> Report:
    job = ipm.load(profile)
    wall_s = max(row["wall_s"] for row in job.breakdown if row["region"] == "ipm_main")
    return Report(job.findings, wall_s, max((row["before_init_s"] for row in job.table("start")), default=0))


def names(finding: Finding, fault: Fault) -> bool:
    return finding["kind"] in fault.kinds and (fault.ranks is None or finding["rank"] in fault.ranks)


@dataclass(frozen=True)
class Score:
    case: Case
    sick: Report
    fixed: Report

    @property
    def first(self) -> Finding:
        return (self.sick.findings or [{"kind": "(none)", "rank": None, "seconds": 0, "text": ""}])[0]

    @property
    def is_named(self) -> bool:
        return names(self.first, self.case.fault)

    @property
    def is_second_named(self) -> bool:
        return any(self.case.second and names(finding, self.case.second) for finding in self.sick.findings)

    @property
    def is_twin_accused(self) -> bool:
        return any(finding["kind"] in self.case.fault.kinds for finding in self.fixed.findings)

    @property
    def saved_s(self) -> float:
        earlier_s = self.sick.before_init_s - self.fixed.before_init_s if self.case.starts_slowly else 0
        return self.sick.wall_s - self.fixed.wall_s + earlier_s

    @property
    def is_priced(self) -> bool:
        return abs(self.first["seconds"] - self.saved_s) <= PRICE_TOLERANCE * self.saved_s

    @property
    def wrong_words(self) -> list[str]:
        texts = " ".join(finding["text"] for finding in (*self.sick.findings, *self.fixed.findings))
        lacking = [it for it in self.case.says if self.is_named and not re.search(it, self.first["text"])]
        unwanted = [it for it in self.case.never_says if re.search(it, texts)]
        return [f"lacks /{it}/" for it in lacking] + [f"says /{it}/" for it in unwanted]

    def __str__(self) -> str:
        case, first, misses = self.case, self.first, self.wrong_words
        if not self.is_named:
            ranks = "" if case.fault.ranks is None else f" of rank {','.join(map(str, case.fault.ranks))}"
            misses.append(f"is {' or '.join(case.fault.kinds)}{ranks}")
        elif case.saves_time and not self.is_priced:
            misses.append("price")
        if self.is_twin_accused:
            misses.append("the twin has it too")
        price = f"{self.saved_s:7.2f}{first['seconds']:7.2f}" if case.saves_time else f"{'-':>7}{'-':>7}"
        second = "" if not case.second else "named" if self.is_second_named else "missed"
        return (
            f"{case.name:<29}{first['kind']:<25}{'-' if first['rank'] is None else first['rank']:>4}"
            f"{self.sick.wall_s:8.2f}{self.fixed.wall_s:7.2f}{price}  {second:<6}{''.join(f' ! {it}' for it in misses)}"
        ).rstrip()


def score(case: Case, folder: Path, suffix: str = ".ipm.xml", read: Callable[[Path], Report] = report_of) -> Score:
    return Score(case, *map(read, twins(folder, case, suffix)))


class Figure(NamedTuple):
    what: str
    count: int
    total: int
    target_percent: int

    @property
    def is_met(self) -> bool:
        return 100 * self.count >= self.target_percent * self.total

    def __str__(self) -> str:
        share = f", {self.count / self.total:.0%}" if self.total else ""
        target = f" (target: {self.target_percent}%)" if self.target_percent else ""
        return f"{self.count} of {self.total}{share}{' ' if self.is_met else '!'} {self.what}{target}"


def figures(scores: list[Score]) -> dict[str, Figure]:
    def figure(what: str, passes: list[bool], target_percent: int) -> Figure:
        return Figure(what, sum(passes), len(passes), target_percent)

    named = [it for it in scores if it.is_named]
    priced = [it.is_priced for it in named if it.case.saves_time]
    prices = f"are priced within {PRICE_TOLERANCE:.0%}, leaving out {len(named) - len(priced)} whose fix saves no time"
    return {
        "causes": figure("have the right cause and rank first", [it.is_named for it in scores], NAMED_PERCENT),
        "twins": figure("twins lack the finding of their fault", [not it.is_twin_accused for it in scores], 100),
        "prices": figure(f"of those named {prices}", priced, PRICED_PERCENT),
        "words": figure("have the words that they should, and no others", [not it.wrong_words for it in scores], 0),
        "seconds": figure("second faults are named too", [it.is_second_named for it in scores if it.case.second], 0),
    }


def targeted(corpus: str, results: dict[str, Figure]) -> dict[str, Figure]:
    """The second corpus has too few cases for a share of its prices to be more than noise."""
    return results | ({"prices": results["prices"]._replace(target_percent=0)} if corpus == "second" else {})
