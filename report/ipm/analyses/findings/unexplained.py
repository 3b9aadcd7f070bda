"""The job's seconds that no finding has explained yet, and the words that findings share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ipm.analyses.breakdown import on_main_thread
from ipm.analyses.findings.finding import Finding, FindingKind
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
class Cost:
    """The seconds of each row that one finding explains."""

    waiting: Floats
    working: Floats
    ranks: int

    @cached_property
    def seconds(self) -> Floats:
        return self.waiting + self.working

    @property
    def mean_s(self) -> float:
        return float(self.seconds.sum()) / self.ranks


class Diagnosis:
    """One pass of the rules over a job. `waiting`, `working`, `calc_s`, `io_s` and `early_s` shrink as they go."""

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
        self.shares_cores = np.zeros(self.ranks, np.bool_)  # the ranks of which a finding has said so
        self.idle_threads_s: Floats | None = None  # like calc_s; the first rule that needs it works it out

    @cached_property
    def is_crowded(self) -> bool:
        """Whether some rank is known to have waited for a CPU for much of the run."""
        tasks = self.profile.tasks
        return bool((tasks.queued_s > CROWDED_SHARE * tasks.wall_s).any())

    @cached_property
    def long_regions(self) -> list["RegionDiagnosis"]:
        """The regions long enough to hold a finding, inner ones first."""
        times = self.profile.times
        regions = Groups(times.region)
        least_s = max(WORTH_SHARE * self.wall_s, LEAST_WORK_S)
        common = regions.sum(times.wall_s) >= least_s * self.ranks
        # A region of a few ranks can hold up the rest. If every rank has its own, only the busiest are worth a look.
        busy_s = np.where(common, 0, regions.max(useful_s(times.part_s)))
        rare = np.argsort(-busy_s)[:MOST_RARE_REGIONS]
        long_enough = sorted([*np.flatnonzero(common).tolist(), *rare[busy_s[rare] >= least_s].tolist()])
        if not self.profile.has_regions:
            long_enough = [region for region in long_enough if region != MAIN]
        return [RegionDiagnosis(self, region) for region in reversed(long_enough)]

    def is_worth(self, seconds: float, least_s: float = LEAST_WORK_S) -> bool:
        return seconds >= max(WORTH_SHARE * self.wall_s, least_s)

    def mean(self, seconds: Floats | Ints) -> float:
        """Over the ranks, of a column of rows."""
        return float(seconds.sum()) / self.ranks

    def unexplained(self, waiting: Mask | None = None, working: Mask | None = None) -> Cost:
        """What is left of these rows' waiting and working. It stays unexplained until `explain` is called."""
        waiting_s = np.where(False if waiting is None else waiting, self.waiting, 0)
        return Cost(waiting_s, np.where(False if working is None else working, self.working, 0), self.ranks)

    def explain(self, cost: Cost) -> None:
        self.waiting -= cost.waiting
        self.working -= cost.working

    def busiest_rank(self, cost: Cost) -> int:
        return int(self.profile.tasks.rank[np.bincount(self.task, cost.seconds).argmax()])

    def source(self, site: int) -> Source:
        return sources(self.profile)[site] if self.source_lines else bare_source(self.profile.sites[site])

    def main_row(self, cost: Cost) -> int | None:
        """The longest row of the call and site that hold most of the cost."""
        rows = self.profile.rows
        if not cost.seconds.any():
            return None
        at_site = np.where(rows.site == np.bincount(rows.site + 1, cost.seconds).argmax() - 1, cost.seconds, 0)
        return int(np.where(rows.call == np.bincount(rows.call, at_site).argmax(), at_site, 0).argmax())

    def call_and_site(self, cost: Cost) -> str:
        """`MPI_Allreduce at solve.c:12 (step)`."""
        row = self.main_row(cost)
        if row is None:
            return "MPI_Finalize"
        call, site = self.profile.calls[self.profile.rows.call[row]], self.profile.rows.site[row]
        return call.name if site == NONE else f"{call} at {self.source(site)}"

    def who_pays(self, cost: Cost) -> str:
        return f"They cost rank {self.busiest_rank(cost)} most, above all in {self.call_and_site(cost)}."


class RegionDiagnosis:
    """A region, with those nested in it, as the rules see it."""

    def __init__(self, job: Diagnosis, number: int) -> None:
        self.job, self.profile, self.number = job, job.profile, number
        self.inside = self.profile.inside(number)

    @property
    def phrase(self) -> str:
        """Ends a clause, with a space before it. A job without regions needs no mention of them."""
        phrases = {MAIN: " over the whole run", NO_REGION: " outside all regions"}
        name = self.profile.regions[self.number].name
        return phrases.get(self.number, f" in region {name}") if self.profile.has_regions else ""

    @cached_property
    def rows(self) -> Mask:
        return np.asarray((self.profile.rows.thread == 0) & self.inside[self.profile.rows.region])

    @cached_property
    def times(self) -> Mask:
        return self.inside[self.profile.times.region]

    @cached_property
    def wall_s(self) -> float:
        """A mean over all ranks."""
        return self.job.mean(self.profile.times.wall_s[self.profile.times.region == self.number])

    @cached_property
    def has_long_calls(self) -> bool:
        """Whether its calls, all together, take long enough for a finding."""
        times = self.profile.times
        return self.job.is_worth(self.job.mean((times.wall_s - times.part_s[CALC])[times.region == self.number]))

    def by_task(self, own_s: Floats) -> Floats:
        """Each rank's sum of a column of `profile.times` that leaves out nested regions."""
        tasks = self.profile.task_of(self.profile.times.rank)
        return np.bincount(tasks, np.where(self.times, own_s, 0), self.job.ranks).astype(np.float64)

    def report(self, kind: FindingKind, cost: Cost, problem: str, advice: str, rank: int | None = None) -> Finding:
        """Explains a cost, and blames the rank that has most of it unless another is named."""
        self.job.explain(cost)
        rank = self.job.busiest_rank(cost) if rank is None else rank
        return self.finding(kind, rank, cost.mean_s, cost, problem, advice)

    def finding(
        self, kind: FindingKind, rank: int | None, seconds: float, cost: Cost, problem: str, advice: str
    ) -> Finding:
        """Explains nothing: `cost` only gives the site."""
        row = self.job.main_row(cost)
        site = NONE if row is None else int(self.profile.rows.site[row])
        where = "" if site == NONE else str(self.job.source(site))
        share = seconds / self.job.wall_s if self.job.wall_s else 0.0
        return Finding(*kind, self.number, rank, where, seconds, share, problem, advice)


def _finished_early(profile: Profile) -> Floats:
    """How long each rank waits in MPI_Finalize, which is in no row. Both its wall time and its clock must say so."""
    tasks = profile.tasks
    if profile.cut_short or np.isinf(tasks.start).any():
        return np.zeros(len(tasks))
    end = tasks.start + tasks.wall_s
    return np.fmin(profile.job.wall_s - tasks.wall_s, float(end.max()) - end)
