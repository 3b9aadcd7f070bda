"""Calls by the communicator that they name, over its ranks."""

import numpy as np

from ipm.analyses.sites import sources
from ipm.analyses.waits import row_waits
from ipm.model.calls import Kind
from ipm.model.columns import Groups, Ints, pick
from ipm.model.profile import MAIN, NONE, Communicator, Profile
from ipm.tables.records import Columns

LONGEST_SPELLED_OUT = 16


def export(profile: Profile, _peak_gflops: float | None) -> Columns:
    """Also has those on which no call was made."""
    sums = _summed(profile, MAIN)
    return described(profile, sums["communicator"]) | {name: sums[name] for name in sums if name != "communicator"}


def by_communicator(profile: Profile, region: int = MAIN) -> Columns:
    """Those with calls in the region, most waiting first. `described` has the rest of their columns."""
    sums = _summed(profile, region)
    return pick(sums, sums["count"] > 0)


def described(profile: Profile, positions: Ints, most_runs: int | None = None) -> Columns:
    chosen = [profile.communicators[position] for position in positions.tolist()]
    return {
        "name": [it.name for it in chosen],
        "size": [it.size for it in chosen],
        "ranks": [_ranks(it, most_runs) for it in chosen],
        "site": [None if it.site == NONE else str(sources(profile)[it.site]) for it in chosen],
        "made": [it.made for it in chosen],
    }


def seconds_in_completion(profile: Profile, region: int = MAIN) -> float:
    """The time in Wait and Test calls, which name no communicator."""
    rows = profile.rows
    completes = profile.rows_of_kind(Kind.WAIT, Kind.POLL) & (rows.communicator == NONE)
    return float(rows.seconds[completes & profile.rows_inside(region)].sum())


def _summed(profile: Profile, region: int) -> Columns:
    rows, length = profile.rows, len(profile.communicators)
    chosen = np.flatnonzero(profile.rows_inside(region) & (rows.communicator != NONE))
    on_rank = Groups(rows.communicator[chosen], rows.rank[chosen])
    rank, rank_wait_s = rows.rank[chosen[on_rank.member]], on_rank.sum(row_waits(profile)[chosen])
    communicator = rows.communicator[chosen[on_rank.member]]
    same = Groups(communicator)
    least = same.argmax(-rank_wait_s)
    used = {
        "seconds": same.sum(on_rank.sum(rows.seconds[chosen])),
        "wait_s": same.sum(rank_wait_s),
        "count": same.sum(on_rank.sum(rows.count[chosen])),
        "bytes": same.sum(on_rank.sum(rows.bytes[chosen])),
        "least_wait_rank": rank[least],
        "least_wait_s": rank_wait_s[least],
        "most_wait_s": same.max(rank_wait_s),
    }
    sums: Columns = {"communicator": np.arange(length)}
    for name, column in used.items():
        sums[name] = np.zeros(length, column.dtype)
        sums[name][communicator[same.member]] = column
    sums["least_wait_rank"] = np.where(sums["most_wait_s"] > sums["least_wait_s"], sums["least_wait_rank"], None)
    return pick(sums, np.lexsort((-sums["seconds"], -sums["wait_s"])))


def _ranks(communicator: Communicator, most_runs: int | None) -> str:
    """As `0-3,8,16-1024:16`."""
    words: list[str] = []
    for run in communicator.members:
        if len(run) > 1 and run.step == 1:
            words.append(f"{run[0]}-{run[-1]}")
        elif len(run) > (most_runs or LONGEST_SPELLED_OUT):
            words.append(f"{run[0]}-{run[-1]}:{run.step}")
        else:
            words += map(str, run)
        if most_runs and len(words) > most_runs:
            return ",".join([*words[:most_runs], "..."])
    return ",".join(words)
