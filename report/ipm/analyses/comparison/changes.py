"""What changed between two runs, by cause, region, function, call and site."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from ipm.analyses.comparison.causes import matched_causes
from ipm.analyses.comparison.functions import matched_functions
from ipm.analyses.comparison.runs import WHOLE_RUN, Key, Run, matched, matched_regions, parts_of, region_keys, summarise
from ipm.analyses.sites import Source, sources
from ipm.analyses.totals import totals
from ipm.model.calls import Call, Trait
from ipm.model.columns import Groups, Ints, Mask
from ipm.model.parts import useful_s
from ipm.model.profile import NO_REGION, NONE, Frame, Profile, Site

CallTotals = dict[tuple[Key, Call], tuple[int, int, float]]  # count, bytes and seconds
Counts = dict[tuple[Key, str], tuple[int, int]]  # count and bytes


@dataclass(frozen=True)
class TimeChange:
    """A time is None in the run that lacks the region, call or site."""

    region: Key
    old_s: float | None
    new_s: float | None

    @property
    def change_s(self) -> float:
        return (self.new_s or 0) - (self.old_s or 0)

    @property
    def percent(self) -> float | None:
        return 100 * self.change_s / self.old_s if self.old_s and self.new_s is not None else None


@dataclass(frozen=True)
class RegionChange(TimeChange):
    """Times are the slowest rank's, which is the one that holds up the job."""

    parts: dict[str, float]  # the change in each part, as a mean over ranks

    def grew_above(self, percent: float, least_s: float) -> bool:
        """A region that only one run has is judged as part of the region around it."""
        if self.old_s is None or self.new_s is None or self.new_s < least_s:
            return False
        return round(self.new_s - self.old_s * (1 + percent / 100), 9) > 0


@dataclass(frozen=True)
class CallChange(TimeChange):
    """Times are means over ranks."""

    call: str


@dataclass(frozen=True)
class SiteChange(CallChange):
    site: str


@dataclass(frozen=True)
class FunctionChange(TimeChange):
    """CPU time in CALC over the whole run, as a mean over ranks."""

    function: str
    module: str


@dataclass(frozen=True)
class CauseChange(TimeChange):
    """A line of the account, so the changes add up to that of the wall time."""

    cause: str
    title: str


@dataclass(frozen=True)
class CountChange:
    """Sums over ranks."""

    region: Key
    what: str  # a call, "(entries)" or "(messages sent)"
    old_count: int
    new_count: int
    old_bytes: int
    new_bytes: int


@dataclass(frozen=True)
class Changes:
    """Each list has its greatest change first."""

    whole: RegionChange
    causes: list[CauseChange]
    regions: list[RegionChange]  # `whole` too
    functions: list[FunctionChange]
    calls: list[CallChange]
    sites: list[SiteChange]
    counts: list[CountChange]
    counted_ranks: int | None  # how many ranks `counts` covers, if some are absent

    def main_cause(self) -> RegionChange | None:
        """The innermost region with over half of the whole change; of several, the one that works and not waits."""
        total = self.whole.change_s
        large = [found for found in self.regions if found is not self.whole and found.change_s * total > total**2 / 2]
        # A region that was renamed comes and goes with its whole time, which explains nothing.
        large = [found for found in large if found.percent is not None or abs(found.change_s) < 2 * abs(total)]
        parents = {found.region.path[:-1] for found in large}
        innermost = [found for found in large if found.region.path not in parents]
        return max(innermost, key=lambda found: useful_s(found.parts) * total, default=None)


def changes(old: Profile, new: Profile) -> Changes:
    runs = [summarise(old), summarise(new)]
    regions = _region_changes(runs)
    causes = [
        CauseChange(WHOLE_RUN, row.seconds[0], row.seconds[1], row.cause, row.title)
        for row in matched_causes([run.cause_s for run in runs], least_share=0)
    ]
    functions = [
        FunctionChange(WHOLE_RUN, row.seconds[0], row.seconds[1], row.function, row.module)
        for row in matched_functions([run.functions for run in runs])
        if all(run.functions.seconds for run in runs)
    ]
    times = matched(_call_times(old), _call_times(new))
    calls = [CallChange(region, old_s, new_s, call) for (region, call), (old_s, new_s) in times.items()]
    # Against a profile without sites, every site would seem to be new.
    sites = _site_changes(_site_times(old), _site_times(new)) if old.sites and new.sites else []
    # The calls of a rank that one profile lacks are unknown there, and no change.
    lacks_ranks = old.job.ranks == new.job.ranks and (old.job.absent or new.job.absent)
    shared = np.intersect1d(old.tasks.rank, new.tasks.rank) if lacks_ranks else None
    return Changes(
        whole=regions[0],
        causes=sorted((change for change in causes if round(change.change_s, 9)), key=_by_seconds),
        regions=sorted(regions, key=_by_seconds),
        functions=sorted((change for change in functions if change.change_s), key=_by_seconds),
        calls=sorted((change for change in calls if change.change_s), key=_by_seconds),
        sites=sorted((change for change in sites if change.change_s), key=_by_seconds),
        counts=_count_changes(_counts(old, shared), _counts(new, shared)),
        counted_ranks=None if shared is None else len(shared),
    )


def _by_seconds(change: TimeChange) -> float:
    return -abs(change.change_s)


def _region_changes(runs: list[Run]) -> list[RegionChange]:
    found, parts = [], parts_of(runs)
    for key, pair in matched_regions(runs).items():
        old_s, new_s = (region.wall_s if region else None for region in pair)
        before, after = (region.part_s if region else {} for region in pair)
        found.append(RegionChange(key, old_s, new_s, {it: after.get(it, 0.0) - before.get(it, 0.0) for it in parts}))
    # Where the program has no regions, ipm_noregion would only repeat ipm_main.
    return found if len(found) > NO_REGION + 1 else found[:NO_REGION]


def _call_totals(profile: Profile, chosen: Mask | None = None) -> CallTotals:
    rows, keys = profile.rows, region_keys(profile)
    sums = totals(profile, rows.region, rows.call, chosen=chosen)
    amounts = zip(sums.row, sums.count.tolist(), sums.bytes.tolist(), sums.seconds.tolist(), strict=True)
    return {(keys[rows.region[row]], profile.calls[rows.call[row]]): (n, moved, s) for row, n, moved, s in amounts}


def _call_times(profile: Profile) -> dict[tuple[Key, str], float]:
    calls = _call_totals(profile)
    return {(region, call.name): seconds / len(profile.tasks) for (region, call), (_, _, seconds) in calls.items()}


def _count_changes(old: Counts, new: Counts) -> list[CountChange]:
    found = []
    for key, pair in matched(old, new).items():
        (old_count, old_bytes), (new_count, new_bytes) = (amounts or (0, 0) for amounts in pair)
        if (old_count, old_bytes) != (new_count, new_bytes):
            found.append(CountChange(*key, old_count, new_count, old_bytes, new_bytes))
    return sorted(found, key=lambda it: (-abs(it.new_bytes - it.old_bytes), -abs(it.new_count - it.old_count)))


def _counts(profile: Profile, ranks: Ints | None) -> Counts:
    """Leaves out the calls that a program repeats until something happens, since timing decides their count."""

    def is_counted(rank: Ints) -> Mask:
        return np.full(len(rank), True) if ranks is None else np.isin(rank, ranks)

    calls = _call_totals(profile, None if ranks is None else is_counted(profile.rows.rank))
    counts = {
        (region, call.name): (count, moved)
        for (region, call), (count, moved, _) in calls.items()
        if Trait.REPEATS not in call.traits
    }
    keys, entries = (
        region_keys(profile),
        Groups(profile.times.region).sum(np.where(is_counted(profile.times.rank), profile.times.entries, 0)),
    )
    counts |= {(key, "(entries)"): (int(entries[at]), 0) for at, key in enumerate(keys) if not key.built_in}
    # The bytes of persistent sends are in no row.
    starting = {region for region, call in calls if Trait.STARTS_PERSISTENT in call.traits}
    for at, key in enumerate(keys):
        if key in starting:
            sent = profile.sent.where((profile.sent.region == at) & is_counted(profile.sent.source))
            counts[key, "(messages sent)"] = (int(sent.count.sum()), int(sent.bytes.sum()))
    return counts


class SiteTime(NamedTuple):
    region: Key
    call: str
    frames: Site
    source: Source
    seconds: float


def _site_times(profile: Profile) -> list[SiteTime]:
    """In the order of their addresses."""
    rows, known, regions = profile.rows, sources(profile), region_keys(profile)
    sums = totals(profile, rows.region, rows.call, rows.site, chosen=rows.site != NONE)
    names, mean_s = [call.name for call in profile.calls], sums.seconds / len(profile.tasks)
    found = [
        SiteTime(regions[rows.region[row]], names[rows.call[row]], profile.sites[site], known[site], seconds)
        for row, site, seconds in zip(sums.row, rows.site[sums.row], mean_s.tolist(), strict=True)
    ]
    return sorted(found, key=lambda site: [it.offset if isinstance(it, Frame) else it.line for it in site.frames[::-1]])


def _function(site: SiteTime) -> Hashable:
    place = site.source.place
    return PurePosixPath(place.file or place.module).name, place.function, site.source.routines


# Edits move lines and addresses, and a rebuilt program has lost the old one's lines, so each likeness is looser.
_LIKENESSES: tuple[Callable[[SiteTime], Hashable], ...] = (
    lambda site: site.frames,
    _function,
    lambda site: str(site.source),
    lambda site: None,
)


def _site_changes(old: list[SiteTime], new: list[SiteTime]) -> list[SiteChange]:
    """Where both runs have equally many like sites of one call in one region, these are paired in order."""
    found = []
    for likeness in _LIKENESSES:
        alike: dict[Hashable, tuple[list[SiteTime], list[SiteTime]]] = defaultdict(lambda: ([], []))
        for run, sites in enumerate((old, new)):
            for site in sites:
                alike[site.region, site.call, likeness(site)][run].append(site)
        paired = [
            pair for olds, news in alike.values() if len(olds) == len(news) for pair in zip(olds, news, strict=True)
        ]
        found += [SiteChange(now.region, was.seconds, now.seconds, now.call, str(now.source)) for was, now in paired]
        unpaired = {key for key, (olds, news) in alike.items() if len(olds) != len(news)}
        old, new = ([it for it in sites if (it.region, it.call, likeness(it)) in unpaired] for sites in (old, new))
    found += [SiteChange(site.region, site.seconds, None, site.call, str(site.source)) for site in old]
    return found + [SiteChange(site.region, None, site.seconds, site.call, str(site.source)) for site in new]
