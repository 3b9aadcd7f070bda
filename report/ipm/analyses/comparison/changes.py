"""What changed between two runs, by region, call and site."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from ipm.analyses.breakdown import region_means
from ipm.analyses.sites import Source, sources
from ipm.analyses.totals import totals
from ipm.model.calls import Kind, kind_of
from ipm.model.columns import Groups
from ipm.model.profile import MAIN, NO_REGION, NONE, Profile, Site

PARTS = ("calc_s", "mpi_s", "io_s", "lbst_s")
PERSISTENT_STARTS = {"MPI_Start", "MPI_Startall"}
Labels = tuple[str, ...]


@dataclass(frozen=True)
class TimeChange:
    """A time is None in the run that lacks the region, call or site."""

    region: Labels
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

    parts: dict[str, float]  # the change in each of PARTS, as a mean over ranks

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
class CountChange:
    """Sums over ranks."""

    region: Labels
    what: str  # a call, "(entries)" or "(messages sent)"
    old_count: int
    new_count: int
    old_bytes: int
    new_bytes: int


@dataclass(frozen=True)
class Changes:
    """Each list has its greatest change first."""

    whole: RegionChange
    regions: list[RegionChange]  # `whole` too
    calls: list[CallChange]
    sites: list[SiteChange]
    counts: list[CountChange]

    def main_cause(self) -> RegionChange | None:
        """The innermost region with over half of the whole change; of several, the one that works and not waits."""
        total = self.whole.change_s
        large = [found for found in self.regions if found is not self.whole and found.change_s * total > total**2 / 2]
        # A region that was renamed comes and goes with its whole time, which explains nothing.
        large = [found for found in large if found.percent is not None or abs(found.change_s) < 2 * abs(total)]
        parents = {found.region[:-1] for found in large}
        innermost = [found for found in large if found.region not in parents]
        return max(innermost, key=lambda found: (found.parts["calc_s"] + found.parts["io_s"]) * total, default=None)


def changes(old: Profile, new: Profile) -> Changes:
    regions = _region_changes(old, new)
    before, after = _call_times(old), _call_times(new)
    calls = [CallChange(key[0], before.get(key), after.get(key), key[1]) for key in before | after]
    # Against a profile without sites, every site would seem to be new.
    sites = _site_changes(_site_times(old), _site_times(new)) if old.sites and new.sites else []
    return Changes(
        whole=regions[0],
        regions=sorted(regions, key=_by_seconds),
        calls=sorted((change for change in calls if change.change_s), key=_by_seconds),
        sites=sorted((change for change in sites if change.change_s), key=_by_seconds),
        counts=_count_changes(old, new),
    )


def _by_seconds(change: TimeChange) -> float:
    return -abs(change.change_s)


def _region_changes(old: Profile, new: Profile) -> list[RegionChange]:
    before, after = _region_times(old), _region_times(new)
    absent = (None, dict.fromkeys(PARTS, 0.0))
    found = []
    for key in before | after:
        (old_s, old_parts), (new_s, new_parts) = before.get(key, absent), after.get(key, absent)
        found.append(RegionChange(key[1], old_s, new_s, {part: new_parts[part] - old_parts[part] for part in PARTS}))
    # Where the program has no regions, ipm_noregion would only repeat ipm_main.
    return found if len(found) > NO_REGION + 1 else found[:NO_REGION]


def _region_times(profile: Profile) -> dict[tuple[bool, Labels], tuple[float, dict[str, float]]]:
    """The key tells the whole run from a region that the program itself calls ipm_main."""
    means = region_means(profile)
    return {
        (at == MAIN, region.path): (
            float(means.longest_s[at]),
            {part: float(getattr(means, part)[at]) for part in PARTS},
        )
        for at, region in enumerate(profile.regions)
    }


def _call_totals(profile: Profile) -> dict[tuple[Labels, str], tuple[int, int, float]]:
    rows = profile.rows
    sums = totals(profile, rows.region, rows.call)
    return {
        (profile.regions[rows.region[row]].path, profile.calls[rows.call[row]]): (
            int(count),
            int(moved),
            float(seconds),
        )
        for row, count, moved, seconds in zip(sums.row, sums.count, sums.bytes, sums.seconds, strict=True)
    }


def _call_times(profile: Profile) -> dict[tuple[Labels, str], float]:
    return {key: seconds / len(profile.tasks) for key, (_, _, seconds) in _call_totals(profile).items()}


def _count_changes(old: Profile, new: Profile) -> list[CountChange]:
    before, after = _counts(old), _counts(new)
    found = []
    for key in before | after:
        (old_count, old_bytes), (new_count, new_bytes) = before.get(key, (0, 0)), after.get(key, (0, 0))
        if (old_count, old_bytes) != (new_count, new_bytes):
            found.append(CountChange(*key, old_count, new_count, old_bytes, new_bytes))
    return sorted(found, key=lambda it: (-abs(it.new_bytes - it.old_bytes), -abs(it.new_count - it.old_count)))


def _counts(profile: Profile) -> dict[tuple[Labels, str], tuple[int, int]]:
    """Leaves out the calls that a program repeats until something happens, since timing decides their count."""
    counts = {
        (region, call): (count, moved)
        for (region, call), (count, moved, _) in _call_totals(profile).items()
        if kind_of(call) != Kind.POLL and call != "MPI_Waitsome"
    }
    entries = Groups(profile.times.region).sum(profile.times.entries)
    for region, count in list(zip(profile.regions, entries, strict=True))[NO_REGION + 1 :]:
        counts[region.path, "(entries)"] = (int(count), 0)
    # The bytes of persistent sends are in no row.
    starting = {region for region, call in counts if call in PERSISTENT_STARTS}
    for at, region in enumerate(profile.regions):
        if region.path in starting:
            sent = profile.sent.where(profile.sent.region == at)
            counts[region.path, "(messages sent)"] = (int(sent.count.sum()), int(sent.bytes.sum()))
    return counts


class SiteTime(NamedTuple):
    region: Labels
    call: str
    frames: Site
    source: Source
    seconds: float


def _site_times(profile: Profile) -> list[SiteTime]:
    """In the order of their addresses."""
    rows, known = profile.rows, sources(profile)
    sums = totals(profile, rows.region, rows.call, rows.site, chosen=rows.site != NONE)
    keys = rows.where(sums.row)
    found = [
        SiteTime(profile.regions[region].path, profile.calls[call], profile.sites[site], known[site], float(seconds))
        for region, call, site, seconds in zip(
            keys.region, keys.call, keys.site, sums.seconds / len(profile.tasks), strict=True
        )
    ]
    return sorted(found, key=lambda site: [frame.offset for frame in reversed(site.frames)])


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
        gone = {id(site) for pair in paired for site in pair}
        old, new = ([site for site in sites if id(site) not in gone] for sites in (old, new))
    found += [SiteChange(site.region, site.seconds, None, site.call, str(site.source)) for site in old]
    return found + [SiteChange(site.region, None, site.seconds, site.call, str(site.source)) for site in new]
