"""A run's core-hours: those that its ranks held, by part and by cause, and those that it was given beside them."""

from typing import Any

import numpy as np

from ipm.analyses.account import causes
from ipm.analyses.account.books import Books
from ipm.analyses.account.calls import finished_early
from ipm.analyses.account.run import Run
from ipm.analyses.resources.start import starts
from ipm.analyses.resources.threads import cores_used
from ipm.model.columns import Floats, Groups, Ints
from ipm.model.cpus import cpu_set
from ipm.model.parts import USUAL_PARTS
from ipm.model.profile import Profile
from ipm.model.resources import allotments

HOUR_S = 3600
IDLE_CORES = "idle_cores"


def hours(profile: Profile) -> dict[str, Any]:
    """The store's columns."""
    run, cores, absent = Run(profile, open_binaries=False), _within_allocation(profile), len(profile.job.absent)
    used = float(cores.sum())
    allocated = _over_hosts(profile, profile.tasks.host_cpus)
    held = float((run.whole.wall_s * cores).sum()) / HOUR_S
    idle = unseen = 0.0
    if allocated:
        idle = max(max(allocated - absent, used) * run.wall_s / HOUR_S - held, 0)
        start_s = float(((it := starts(profile)).before_init_s + it.init_s).max(initial=0))
        unseen = (absent * run.wall_s + max(allocated, used + absent) * start_s) / HOUR_S
    by_cause = _by_cause(run, used, held) | {IDLE_CORES: idle}
    useful = sum(it for cause, it in by_cause.items() if cause.startswith(causes.USEFUL))
    losses = {cause: it for cause, it in by_cause.items() if it > 0 and not cause.startswith(causes.USEFUL)}
    return {
        "cores": max(allocated, round(used) + absent),
        "used_cores": used,
        "gpus": _over_hosts(profile, profile.tasks.host_gpus),
        "core_hours": held + idle + unseen,
        **_by_part(run, cores),
        "idle_hours": idle,
        "unseen_hours": unseen,
        "useful_hours": useful,
        "waste_hours": sum(losses.values()),
        "causes": list(losses.items()),
    }


def _over_hosts(profile: Profile, on_host: Ints) -> int:
    return int(Groups(profile.tasks.host).max(on_host).sum())


def _within_allocation(profile: Profile) -> Floats:
    """Threads and ranks beyond the host's allocated CPUs share those. A busy core holds its spare hardware threads."""
    tasks, cores = profile.tasks, cores_used(profile)
    wanted = np.bincount(tasks.host, cores)[tasks.host]
    return np.asarray(
        cores * np.where(tasks.host_cpus > 0, np.minimum(tasks.host_cpus / wanted, _cpus_per_core(profile)), 1)
    )


def _cpus_per_core(profile: Profile) -> int:
    """Slurm counts hardware threads, unless the job's cpuset shows that it was given that many whole cores."""
    given = allotments(profile)
    if not len(given) or not (allocated := profile.tasks.host_cpus[profile.task_of(given.rank[:1])[0]]):
        return 1
    threads = max(cpu_set(given.first_core[0]).bit_count(), 1)
    return 1 if cpu_set(given.given_cpus[0]).bit_count() == threads * allocated else threads


def _by_part(run: Run, cores: Floats) -> dict[str, float]:
    """The store's columns are fixed, so a part that has none counts in CALC."""
    by_part = {part: float((seconds * cores).sum()) / HOUR_S for part, seconds in run.whole.part_s.items()}
    columns = {f"{part}_hours": by_part.pop(part) for part in USUAL_PARTS}
    columns["calc_hours"] += sum(by_part.values())
    return columns


def _by_cause(run: Run, cores: float, held: float) -> dict[str, float]:
    """The account, without what is unexplained, and without the time after a rank's end, which is in no part."""
    seconds = dict(Books(run).by_cause)
    seconds[causes.WAITING] = max(seconds[causes.WAITING] - run.mean(np.nan_to_num(finished_early(run))), 0)
    del seconds[causes.UNEXPLAINED]
    explained = sum(seconds.values()) * cores / HOUR_S
    # The account weighs all ranks alike, though they may have different numbers of cores.
    weight = cores / HOUR_S * (held / explained if explained > held else 1)
    return {cause: it * weight for cause, it in seconds.items()}
