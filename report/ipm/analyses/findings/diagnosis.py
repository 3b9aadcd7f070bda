"""What the rules read, and the words that their findings share. A cost is a column of seconds, by row."""

from collections.abc import Callable, Iterator

import numpy as np

from ipm.analyses.account.books import Books
from ipm.analyses.account.run import Run, Scope
from ipm.analyses.findings.finding import Finding, FindingKind
from ipm.analyses.sites import Source, bare_source, sources
from ipm.model.columns import Floats
from ipm.model.profile import MAIN, NO_REGION, NONE, Profile


class Diagnosis(Run):
    def __init__(self, profile: Profile, open_binaries: bool) -> None:
        super().__init__(profile, open_binaries)
        self.books = Books(self)

    def in_regions(
        self, cost: Floats, rule: Callable[["Diagnosis", Scope, Floats], Finding | None]
    ) -> Iterator[Finding]:
        """Tries a rule on the cost in each region. Small parts add up in the region around them."""
        left = cost
        for region in self.long_regions if left.any() else ():
            if region.has_long_calls and (finding := rule(self, region, region.of_rows(left))):
                left = np.where(region.rows, 0, left)
                yield finding

    def phrase(self, region: int) -> str:
        """Ends a clause, with a space before it. A job without regions needs no mention of them."""
        phrases = {MAIN: " over the whole run", NO_REGION: " outside all regions"}
        name = self.profile.regions[region].name
        return phrases.get(region, f" in region {name}") if self.profile.has_regions else ""

    def busiest_rank(self, cost: Floats) -> int:
        return self.rank(self.by_task(cost).argmax())

    def source(self, site: int) -> Source:
        return sources(self.profile)[site] if self.open_binaries else bare_source(self.profile.sites[site])

    def main_row(self, cost: Floats) -> int | None:
        """The longest row of the call and site that hold most of the cost."""
        rows, chosen = self.profile.rows, np.flatnonzero(cost > 0)
        if not len(chosen):
            return None
        for column in (rows.site, rows.call):
            keys = column[chosen] - NONE
            chosen = chosen[keys == np.bincount(keys, cost[chosen]).argmax()]
        return int(chosen[cost[chosen].argmax()])

    def source_of_row(self, row: int | None) -> Source | None:
        return None if row is None or (site := int(self.profile.rows.site[row])) == NONE else self.source(site)

    def call_and_site(self, cost: Floats) -> str:
        """`MPI_Allreduce at solve.c:12 (step)`."""
        if (row := self.main_row(cost)) is None:
            return "MPI_Finalize"
        call, source = self.profile.calls[self.profile.rows.call[row]], self.source_of_row(row)
        return f"{call} at {source}" if source else call.name

    def who_pays(self, cost: Floats) -> str:
        return f"They cost rank {self.busiest_rank(cost)} most, above all in {self.call_and_site(cost)}."

    def finding(
        self,
        kind: FindingKind,
        problem: str,
        advice: str,
        *,
        seconds: float,
        rank: int | None,
        region: int = MAIN,
        cost: Floats | None = None,
    ) -> Finding:
        """`cost` gives the site."""
        seconds, share = float(seconds), float(seconds) / self.wall_s if self.wall_s else 0.0
        row = None if cost is None else self.main_row(cost)
        source = self.source_of_row(row)
        call = "" if row is None else self.profile.calls[self.profile.rows.call[row]].name
        place = source.place if source else None
        return Finding(*kind, region, rank, str(source or ""), seconds, share, problem, advice, call, place)

    def finding_of(self, kind: FindingKind, region: Scope, cost: Floats, problem: str, advice: str) -> Finding:
        """One whose seconds are the cost, and which blames the rank that has most of it."""
        rank = self.busiest_rank(cost)
        return self.finding(kind, problem, advice, seconds=self.mean(cost), rank=rank, region=region.number, cost=cost)
