"""What the totals of a rank that did not finish leave out."""

from dataclasses import replace

import numpy as np

from ipm.model.calls import Kind
from ipm.model.columns import Floats, Groups, Ints
from ipm.model.profile import MAIN, NONE, Files, Profile
from ipm.model.resources import memory_points

LEAST_SHARE_READ = 0.9  # of the wall time


def with_unfinished_accesses(profile: Profile) -> Profile:
    """A <file> counts only the calls that have returned."""
    rows = profile.rows
    if not len(chosen := np.flatnonzero(rows.unfinished & (rows.file != NONE))):
        return profile
    files = Files(**{name: column.copy() for name, column in vars(profile.files).items()})
    entries = {key: at for at, key in enumerate(zip(files.rank.tolist(), files.file.tolist(), strict=True))}
    totals = {Kind.READ: (files.reads, files.read_s), Kind.WRITE: (files.writes, files.write_s)}
    for row in chosen:
        counts, seconds = totals.get(profile.calls[rows.call[row]].kind, (files.metas, files.meta_s))
        entry = entries[rows.rank[row], rows.file[row]]
        counts[entry] += 1
        seconds[entry] += rows.seconds[row]
    return replace(profile, files=files)


def _sampled_ranks(profile: Profile) -> Ints:
    """One that never ran has no samples."""
    asked = profile.module_tables["sampling"].columns if "sampling" in profile.module_tables else {}
    untroubled = asked["rank"][np.ma.filled(asked["trouble"], "?") == ""] if "trouble" in asked else []
    return np.union1d(profile.samples.roots.rank, untroubled).astype(np.int32)


def with_last_readings(profile: Profile) -> Profile:
    """What a rank states only as it finishes is taken from the readings that it made as it ran."""
    if not profile.cut_short or not len(points := memory_points(profile)):
        return profile
    tasks, times, ranks = profile.tasks, profile.times, Groups(points.rank)
    last = points.where(ranks.argmax(points.time_s))
    task = profile.task_of(last.rank)
    # Times that were read long before the end would pass for those of the whole run. A sampled rank reads them
    # for as long as it runs.
    is_recent = (last.time_s >= LEAST_SHARE_READ * tasks.wall_s[task]) | np.isin(last.rank, _sampled_ranks(profile))

    def filled(stated: Floats, read: Floats) -> Floats:
        by_task = np.full(len(tasks), np.nan)
        by_task[task] = read
        return np.where(np.isnan(stated) & (tasks.state != "finished"), by_task, stated)

    cpu_s, whole = times.cpu_s.copy(), times.region == MAIN
    cpu_s[whole] = filled(cpu_s[whole], np.where(is_recent, last.cpu_s, np.nan))
    memory_bytes = filled(tasks.memory_bytes, ranks.max(points.resident_bytes))
    queued_s = filled(tasks.queued_s, np.where(is_recent, last.queued_s, np.nan))
    return replace(
        profile, tasks=replace(tasks, memory_bytes=memory_bytes, queued_s=queued_s), times=replace(times, cpu_s=cpu_s)
    )
