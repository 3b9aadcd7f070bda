"""Which threads compute, and how well they use CALC."""

import re
from dataclasses import dataclass

import numpy as np

from ipm.analyses.resources.cores import cpu_once_started, hosts
from ipm.analyses.samples.cpu_time import CpuTime, cpu_time, unsampled
from ipm.model.columns import Floats, Groups, Ints, Mask, Table, ratio
from ipm.model.cpus import cpu_set
from ipm.model.parts import CALC
from ipm.model.profile import MAIN, Profile, cached_per_profile
from ipm.model.resources import thread_times

_OPENMP = re.compile(r"lib(g|i|nv)?omp|libcraymp")
LEAST_WORK_SHARE, LEAST_WORK_S = 0.05, 0.02  # the share is of the work of the rank's busiest thread
LEAST_SAMPLED_S = 0.1  # of a region's CALC, over all ranks
MOST_UNSAMPLED_SHARE = 0.2  # on a busy host, a thread's last sample may come well before its end
MOST_PAUSED_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class ThreadUse(Table):
    """One entry for each of `thread_times`. The times split its CPU time, and are NaN where it has no samples."""

    computes: Mask
    working_s: Floats
    spinning_s: Floats
    mpi_s: Floats


@dataclass(frozen=True, eq=False)
class TeamWork(Table):
    """One entry for each of `profile.times`: what the rank's compute threads did in that region's CALC."""

    threads: Ints
    work_s: Floats  # their sum; NaN where unknown
    span_s: Floats  # CALC, less what waiting for a CPU added to it
    is_sampled: Mask  # otherwise `work_s` includes spinning


class _Analysis:
    """Threads' work depends on the samples' categories, which are coarser without the binaries."""

    def __init__(self, profile: Profile, open_binaries: bool) -> None:
        self.threads = threads = thread_times(profile)
        self.task = profile.task_of(threads.rank)
        sampled = cpu_time(profile, open_binaries)
        row = _rows_of(profile, sampled.rank, sampled.thread)
        self.sampled: CpuTime = sampled.where(row >= 0)
        self.row = row[row >= 0]
        spins, in_mpi = self.sampled.of_category("thread_wait"), self.sampled.of_category("mpi")
        self.works = ~(spins | in_mpi)
        all_s = np.bincount(self.row, self.sampled.seconds, len(threads))
        self.use = self._use(*(threads.cpu_s * ratio(self._sum(it), all_s) for it in (self.works, spins, in_mpi)))
        self.counts = self._counts(len(profile.tasks))
        self.team_work: TeamWork | None = None

    def _sum(self, chosen: Mask) -> Floats:
        return np.bincount(self.row, self.sampled.seconds * chosen, len(self.threads)).astype(np.float64)

    def _use(self, working_s: Floats, spinning_s: Floats, mpi_s: Floats) -> ThreadUse:
        threads, ranks = self.threads, Groups(self.threads.rank)
        is_programs = (threads.serves_mpi == 0) | (threads.thread == 0)
        work_s = np.where(np.isnan(working_s), cpu_once_started(threads), working_s) * is_programs
        computes = work_s >= np.maximum(LEAST_WORK_SHARE * ranks.max(work_s), LEAST_WORK_S)[ranks.index]
        # An OpenMP runtime makes threads only for a parallel region, so they count however little they do.
        in_team = is_programs & np.array([bool(_OPENMP.match(runtime)) for runtime in threads.runtime], np.bool_)
        leads = (ranks.sum(in_team) > 0) | (ranks.sum(computes) == 0)
        return ThreadUse(
            computes | in_team | ((threads.thread == 0) & leads[ranks.index]), working_s, spinning_s, mpi_s
        )

    def _counts(self, tasks: int) -> Ints:
        """Threads of different kinds may follow each other, so no more count than were alive at one time."""
        threads, ranks, counts = self.threads, Groups(self.threads.rank), np.zeros(tasks, np.int64)
        stays = threads.alive_s > 0.9 * ranks.max(threads.alive_s)[ranks.index]
        bystanders = ranks.sum(stays & ~self.use.computes & (threads.serves_mpi == 0))
        at_once = np.minimum(ranks.sum(self.use.computes), ranks.max(threads.most_alive) - bystanders)
        counts[self.task[ranks.member]] = at_once.clip(1)
        return counts


def _rows_of(profile: Profile, rank: Ints, thread: Ints) -> Ints:
    """Positions in `thread_times`, or -1."""
    threads = thread_times(profile)
    same = Groups(np.r_[threads.rank, rank], np.r_[threads.thread, thread])
    rows = np.full(len(same), -1)
    rows[same.index[: len(threads)]] = np.arange(len(threads))
    return rows[same.index[len(threads) :]]


@cached_per_profile
def _analyses(_profile: Profile) -> dict[bool, _Analysis]:
    return {}


def _analysis(profile: Profile, open_binaries: bool) -> _Analysis:
    made = _analyses(profile)
    if open_binaries not in made:
        made[open_binaries] = _Analysis(profile, open_binaries)
    return made[open_binaries]


def thread_use(profile: Profile) -> ThreadUse:
    return _analysis(profile, True).use


def thread_counts(profile: Profile, open_binaries: bool = True) -> Ints:
    """Each rank's compute threads. Where a profile does not list threads, OMP_NUM_THREADS stands in."""
    threads = thread_times(profile)
    counts = np.minimum(np.bincount(profile.task_of(threads.rank), minlength=len(profile.tasks)), 1)
    if ((threads.thread > 0) & (threads.serves_mpi == 0)).any():
        counts = _analysis(profile, open_binaries).counts
    return np.where(counts > 0, counts, np.maximum(profile.tasks.omp_threads, 1))


def usable_threads(profile: Profile, open_binaries: bool = True) -> Ints:
    """Each rank's compute threads, up to the number of CPUs that it may run on."""
    threads, counts = thread_times(profile), thread_counts(profile, open_binaries)
    task = profile.task_of(threads.rank)
    chosen = counts[task] > 1
    allowed: dict[int, int] = {}
    for at, listed in zip(task[chosen].tolist(), threads.cpus[chosen], strict=True):
        allowed[at] = allowed.get(at, 0) | cpu_set(listed)
    for at, cpus in allowed.items():
        counts[at] = min(counts[at], cpus.bit_count() or counts[at])
    return counts


def cores_used(profile: Profile) -> Floats:
    """By rank: a core for each compute thread that can have one, and one at least. No binary is opened."""
    cores = usable_threads(profile, open_binaries=False).astype(np.float64)
    wanted, room = np.bincount(profile.tasks.host, cores), np.full(len(profile.hosts), np.inf)
    for host in hosts(profile):
        room[host.number] = host.room_in(host.allowed) or np.inf
    cores *= np.minimum(room / wanted, 1)[profile.tasks.host]
    return cores.clip(1)


def team_work(profile: Profile, open_binaries: bool = True) -> TeamWork:
    analysis = _analysis(profile, open_binaries)
    if analysis.team_work is None:
        analysis.team_work = _team_work(profile, analysis)
    return analysis.team_work


def _team_work(profile: Profile, analysis: _Analysis) -> TeamWork:
    times, threads, computes = profile.times, analysis.threads, analysis.use.computes
    task, calc_s, is_sampled = profile.task_of(times.rank), times.part_s[CALC], _is_sampled(profile, analysis)
    work_s, most_s, all_queued_s = np.zeros((3, len(times)))
    # Each round takes one thread of every rank.
    chosen = np.flatnonzero(computes | (threads.thread == 0))
    turn = np.arange(len(chosen)) - np.searchsorted(threads.rank[chosen], threads.rank[chosen])
    for number in range(turn.max(initial=-1) + 1):
        rows = chosen[turn == number]
        own_s, queued_s = _in_calc(profile, analysis, rows, is_sampled, is_main=number == 0)
        work_s += own_s
        most_s = np.maximum(most_s, own_s)
        all_queued_s += queued_s
    counts = analysis.counts[task]
    span_s = np.maximum(calc_s - all_queued_s, np.maximum(most_s, work_s / counts.clip(1)))
    is_known = (counts > 0) & (is_sampled[task] | (times.region == MAIN))
    return TeamWork(counts, np.where(is_known, work_s, np.nan), span_s, is_sampled[task])


def _is_sampled(profile: Profile, analysis: _Analysis) -> Mask:
    """By rank: whether the samples cover its compute threads."""
    tasks, short = profile.tasks, unsampled(profile)
    is_sampled = np.bincount(analysis.task[analysis.row], minlength=len(tasks)) > 0
    if not is_sampled.any():
        return is_sampled
    rows = _rows_of(profile, short.rank, short.thread)
    rows = rows[(rows >= 0) & (short.seconds > MOST_UNSAMPLED_SHARE * analysis.threads.cpu_s[rows])]
    is_sampled[analysis.task[rows[analysis.use.computes[rows]]]] = False
    return is_sampled & (tasks.paused_s <= MOST_PAUSED_SHARE * tasks.wall_s)


def _in_calc(
    profile: Profile, analysis: _Analysis, rows: Ints, is_sampled: Mask, is_main: bool
) -> tuple[Floats, Floats]:
    """For each of `profile.times`, the work of its rank's thread among `rows`, and that thread's time in the queue."""
    times, threads, sampled = profile.times, analysis.threads.where(rows), analysis.sampled
    task, calc_s = profile.task_of(times.rank), times.part_s[CALC]

    def spread(values: Floats | Mask) -> Floats:
        return np.bincount(analysis.task[rows], values, len(profile.tasks))[task].astype(np.float64)

    chosen = np.isin(analysis.row, rows) & ~(sampled.in_call if is_main else sampled.aside)
    entry = profile.time_of(sampled.rank[chosen], sampled.region[chosen]).clip(0, len(times) - 1)
    cpu_s, work_s = (
        profile.with_nested(np.bincount(entry, seconds[chosen], len(times)).astype(np.float64))
        for seconds in (sampled.seconds, sampled.seconds * analysis.works)
    )
    work_share = np.where(is_sampled[task] & (cpu_s > 0), ratio(work_s, cpu_s), 1)
    # The kernel gives only a thread's whole time in the queue, so that is shared out like its CPU time.
    stretch = 1 + spread(np.nan_to_num(ratio(threads.queued_s, threads.cpu_s)))
    awake_s = np.where(is_sampled[task], cpu_s, spread(threads.cpu_s)) * stretch
    # Samples say only roughly how much fell in CALC, but the main thread was awake for all of it that it did not sleep.
    # A sampled rank reads its times for as long as it runs, so one that was cut short has slept since its last reading.
    is_cut_short = is_sampled & (profile.tasks.state != "finished")
    alive_s = np.maximum(spread(threads.alive_s), (profile.tasks.wall_s * is_cut_short)[task])
    least_s = calc_s - alive_s + spread(threads.cpu_s + threads.queued_s) if is_main else 0
    awake_s = np.minimum(np.maximum(awake_s, least_s), calc_s)
    # A thread that yields while it waits queues mostly inside MPI, which its samples show.
    running_s = np.maximum(awake_s / stretch, np.minimum(cpu_s * is_sampled[task], awake_s))
    return running_s * work_share * spread(analysis.use.computes[rows]), awake_s - running_s


def thread_efficiency(profile: Profile) -> Floats:
    """One entry for each of `profile.regions`; NaN where there are too few samples."""
    if not len(profile.samples):
        return np.full(len(profile.regions), np.nan)
    team, regions = team_work(profile), Groups(profile.times.region)
    is_known = team.is_sampled & ~np.isnan(team.work_s)
    work_s, offered_s, calc_s = (
        regions.sum(np.where(is_known, it, 0))
        for it in (team.work_s, team.threads * team.span_s, profile.times.part_s[CALC])
    )
    return np.where(calc_s >= LEAST_SAMPLED_S, ratio(work_s, offered_s), np.nan)
