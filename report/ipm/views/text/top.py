"""One screen on a running job, in plain text."""

from collections import Counter

import numpy as np

from ipm.analyses.hangs.blocked import current_calls
from ipm.analyses.hangs.explain import explain_hang
from ipm.analyses.sites import sources
from ipm.base.text import counted, format_percent, format_runs, format_seconds, printable
from ipm.model.absent import UNPROFILED
from ipm.model.columns import ratio
from ipm.model.profile import MAIN, NO_REGION, NONE, Calling, Profile
from ipm.tables import breakdown
from ipm.views.text.aligned import aligned, more_lines
from ipm.views.text.hang import hang_lines, stack_lines
from ipm.views.text.summary import region_lines

MOST_REGIONS = 6
FEWEST_RANKS, MOST_RANKS = 4, 64


def top_view(profile: Profile, height: int | None = None) -> str:
    """Where the ranks do not all fit, it lists the culprits and those that have been longest in a call."""
    regions = region_lines(profile, MOST_REGIONS)
    lines = [*_heading(profile), "", *hang_lines(profile)]
    if regions:
        lines += [*regions, ""]
    room = MOST_RANKS if height is None else max(height - len(lines) - 3, FEWEST_RANKS)
    return "\n".join(lines + _ranks(profile, room) + stack_lines(profile, full=True))


def _heading(profile: Profile) -> list[str]:
    job, states, means = profile.job, Counter(profile.tasks.state), breakdown.by_region(profile)
    counts = [f"{states[state]:,} {state}" for state in ("running", "finished", "dead") if states[state]]
    for why, runs in job.absent.by_reason().items():
        counts.append(f"{'no library on' if why == UNPROFILED else 'no spool here for'} {format_runs(runs)}")
    size = f"{counted(job.ranks, 'rank')} ({', '.join(counts)}), {format_seconds(job.wall_s)}"
    shares = {part.upper(): ratio(means[f"{part}_s"], means["wall_s"])[MAIN] for part in profile.parts}
    return [
        printable(f"{job.name}: {size}, job {job.cookie}"),
        "   ".join(f"{name} {format_percent(share)}" for name, share in shares.items()),
    ]


def _ranks(profile: Profile, room: int) -> list[str]:
    tasks, calls, hang = profile.tasks, current_calls(profile), explain_hang(profile)
    in_call_s = np.array([calls[rank].seconds if rank in calls else 0 for rank in tasks.rank.tolist()])
    urgent = np.lexsort((-in_call_s, ~np.isin(tasks.rank, hang.culprits if hang else ())))
    times = breakdown.by_rank(profile)
    calc = ratio(times["calc_s"], times["wall_s"])
    rows = [["Rank", "host", "CALC", "now in", "peer", "for", "region", "at"]]
    for task in sorted(urgent[:room]):
        rank = int(tasks.rank[task])
        now = _in_call(profile, calls[rank]) if rank in calls else _in_no_call(profile, task)
        rows.append([str(rank), profile.hosts[tasks.host[task]], format_percent(calc[task]), *now])
    return aligned(rows, {1, 3, 6, 7}) + more_lines(len(tasks) - room, "rank", hint="")


def _in_call(profile: Profile, call: Calling) -> list[str]:
    peer = str(call.peer) if call.peer >= 0 else ""
    place = "" if call.site == NONE else str(sources(profile)[call.site])
    return [call.call.name, peer, format_seconds(call.seconds), profile.regions[call.region].name, place]


def _in_no_call(profile: Profile, task: int) -> list[str]:
    tasks, times = profile.tasks, profile.times
    if tasks.state[task] == "finished":
        return ["MPI_Finalize", "", "", "", ""]
    innermost = times.region[(times.rank == tasks.rank[task]) & times.open].max(initial=NO_REGION)
    doing = "computing" if tasks.state[task] == "running" else "no call"
    return [doing, "", format_seconds(tasks.idle_s[task]), profile.regions[innermost].name, ""]
