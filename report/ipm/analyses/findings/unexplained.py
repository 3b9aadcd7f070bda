"""The job's seconds that no finding has taken yet, and the words that findings share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ipm.analyses.breakdown import on_main_thread
from ipm.analyses.findings.finding import TITLES, Finding
from ipm.analyses.sites import Source, bare_source, sources
from ipm.analyses.waits import row_waits
from ipm.model.columns import Floats, Groups, Ints, Mask
from ipm.model.parts import CALC, IO, useful_s
from ipm.model.profile import MAIN, NO_REGION, NONE, Profile

WORTH_SHARE = 0.05  # of the wall time
LEAST_WORK_S = 0.001
LEAST_WAIT_S = 0.02  # one hiccup of the scheduler delays a rank by about as much
MOST_RARE_REGIONS = 20
CROWDED_SHARE = 0.1


@dataclass
class Claim:
    """Seconds that a finding takes from each row."""

    waiting: Floats
    working: Floats

    @cached_property
    def seconds(self) -> Floats:
        return self.waiting + self.working


class Ledger:
    def __init__(self, profile: Profile, source_lines: bool) -> None:
        self.profile = profile
        self.source_lines = source_lines
        self.ranks = len(profile.tasks)
        self.wall_s = profile.job.wall_s
        rows = profile.rows
        self.task = profile.task_of(rows.rank)
        # Only the thread that initialised MPI spends wall time.
        share = on_main_thread(profile)
        self.waiting = row_waits(profile) * share
        self.working = rows.seconds * share - self.waiting
        self.calc_s = profile.without_nested(profile.times.part_s[CALC])
        self.io_s = profile.without_nested(profile.times.part_s[IO])
        self.early_s = _finished_early(profile)
        self.blamed_s = np.zeros(self.ranks)  # each rank's CALC that a finding has called too much

    @cached_property
    def is_crowded(self) -> bool:
        """Whether some rank is known to have waited for a CPU for much of the run."""
        tasks = self.profile.tasks
        return bool((tasks.queued_s > CROWDED_SHARE * tasks.wall_s).any())

    def scopes(self) -> list["Scope"]:
        """The regions long enough to hold a finding, inner ones first."""
        times = self.profile.times
        regions = Groups(times.region)
        least_s = max(WORTH_SHARE * self.wall_s, LEAST_WORK_S)
        common = regions.sum(times.wall_s) >= least_s * self.ranks
        # A region of a few ranks can hold up the rest. If every rank has its own, only the busiest are worth a look.
        busy_s = regions.max(useful_s(times.part_s)) * ~common
        rare = np.argsort(-busy_s)[:MOST_RARE_REGIONS]
        long_enough = sorted([*np.flatnonzero(common).tolist(), *rare[busy_s[rare] >= least_s].tolist()])
        if len(self.profile.regions) == 2:
            long_enough = [region for region in long_enough if region != MAIN]
        return [Scope(self, region) for region in reversed(long_enough)]

    def is_worth(self, seconds: float, least_s: float = LEAST_WORK_S) -> bool:
        return seconds >= max(WORTH_SHARE * self.wall_s, least_s)

    def mean(self, seconds: Floats | Ints) -> float:
        """Over the ranks, of a column of rows."""
        return float(seconds.sum()) / self.ranks

    def claim(self, waiting: Mask | None = None, working: Mask | None = None) -> Claim:
        """All that is left of these rows' waiting and working. It stays in the ledger until it is settled."""
        return Claim(
            self.waiting * (False if waiting is None else waiting),
            self.working * (False if working is None else working),
        )

    def settle(self, claim: Claim) -> None:
        self.waiting -= claim.waiting
        self.working -= claim.working

    def busiest_rank(self, claim: Claim) -> int:
        return int(np.bincount(self.profile.rows.rank, claim.seconds).argmax())

    def source(self, site: int) -> Source:
        return sources(self.profile)[site] if self.source_lines else bare_source(self.profile.sites[site])

    def main_row(self, claim: Claim) -> int | None:
        """The longest row of the call and site that hold most of the claim."""
        rows = self.profile.rows
        if not claim.seconds.any():
            return None
        at_site = claim.seconds * (rows.site == np.bincount(rows.site + 1, claim.seconds).argmax() - 1)
        return int((at_site * (rows.call == np.bincount(rows.call, at_site).argmax())).argmax())

    def call_and_site(self, claim: Claim) -> str:
        """`MPI_Allreduce at solve.c:12 (step)`."""
        row = self.main_row(claim)
        if row is None:
            return "MPI_Finalize"
        call, site = self.profile.calls[self.profile.rows.call[row]], self.profile.rows.site[row]
        return call.name if site == NONE else f"{call} at {self.source(site)}"

    def in_region(self, region: int) -> str:
        """Ends a clause, with a space before it. A job without regions needs no mention of them."""
        if len(self.profile.regions) == 2:
            return ""
        phrases = {MAIN: " over the whole run", NO_REGION: " outside all regions"}
        return phrases.get(region, f" in region {self.profile.regions[region].name}")

    def finding(
        self, kind: str, region: int, rank: int | None, seconds: float, claim: Claim, problem: str, advice: str
    ) -> Finding:
        row = self.main_row(claim)
        site = NONE if row is None else int(self.profile.rows.site[row])
        where = "" if site == NONE else str(self.source(site))
        share = seconds / self.wall_s if self.wall_s else 0.0
        return Finding(kind, TITLES[kind], region, rank, site, where, seconds, share, problem, advice)


class Scope:
    """A region, with those nested in it, as the rules see it."""

    def __init__(self, ledger: Ledger, region: int) -> None:
        self.ledger = ledger
        self.profile = ledger.profile
        self.region = region
        self.regions = self.profile.inside(region)
        self.phrase = ledger.in_region(region)

    @cached_property
    def rows(self) -> Mask:
        return np.where(self.profile.rows.thread == 0, self.regions[self.profile.rows.region], False)

    @cached_property
    def times(self) -> Mask:
        return self.regions[self.profile.times.region]

    @cached_property
    def wall_s(self) -> float:
        """A mean over all ranks."""
        return self.ledger.mean(self.profile.times.wall_s[self.profile.times.region == self.region])

    @cached_property
    def could_matter(self) -> bool:
        """Whether its calls, all together, take long enough for a finding."""
        times = self.profile.times
        return self.ledger.is_worth(self.ledger.mean((times.wall_s - times.part_s[CALC])[times.region == self.region]))

    def by_task(self, own_s: Floats) -> Floats:
        """Each rank's sum of a column of `profile.times` that leaves out nested regions."""
        tasks = self.profile.task_of(self.profile.times.rank)
        return np.bincount(tasks, own_s * self.times, self.ledger.ranks).astype(np.float64)

    def report(self, kind: str, claim: Claim, problem: str, advice: str, rank: int | None = None) -> Finding:
        """Settles a claim, and blames the rank that has most of it unless another is named."""
        ledger = self.ledger
        ledger.settle(claim)
        rank = ledger.busiest_rank(claim) if rank is None else rank
        return ledger.finding(kind, self.region, rank, ledger.mean(claim.seconds), claim, problem, advice)


def _finished_early(profile: Profile) -> Floats:
    """How long each rank waits in MPI_Finalize, which is in no row. Both its wall time and its clock must say so."""
    tasks = profile.tasks
    if profile.job.partial or np.isinf(tasks.start).any():
        return np.zeros(len(tasks))
    end = tasks.start + tasks.wall_s
    return np.fmin(profile.job.wall_s - tasks.wall_s, float(end.max()) - end)
