"""Every second of every rank under one cause, with waiting traced to its root."""

from weakref import WeakKeyDictionary

import numpy as np

from ipm.analyses.account import causes, crowding, output
from ipm.analyses.account.calc import scheduling, split_calc
from ipm.analyses.account.calls import (
    TRANSFER_BYTES,
    CallTime,
    call_time,
    finished_early,
    further_parts,
    moves_at_least,
)
from ipm.analyses.account.chatter import chatter
from ipm.analyses.account.delays import (
    Delay,
    Reason,
    busiest,
    held_back,
    io_in_turns,
    joined,
    last_to_arrive,
    slow_hosts,
)
from ipm.analyses.account.pool import Pool
from ipm.analyses.account.run import Run
from ipm.analyses.account.teams import masters, teams
from ipm.analyses.payloads import row_entries
from ipm.model.columns import Floats, Mask, compact, ratio
from ipm.model.parts import CALC, IO
from ipm.model.profile import Profile

# The books of a large job take long to make, and too much memory to keep.
_accounts: WeakKeyDictionary[Profile, dict[str, float]] = WeakKeyDictionary()


class Books:
    """Nothing changes once it is made, so the rules of the findings may read it in any order.

    A name that ends in _s is by rank. The other columns are by row, unless they say otherwise.
    """

    def __init__(self, run: Run) -> None:
        self.run, self.scheduled, calls = run, scheduling(run), call_time(run)
        sampled = output.sampled_calc(run)
        self.output_routine = sampled.routine
        self.calc_s = split_calc(run, self.scheduled, sampled)
        self.polling, self.formatting = calls.polling, calls.formatting
        self.useful_s = np.sum([it for cause, it in self.calc_s.items() if cause.startswith(causes.USEFUL)], axis=0)
        self.crowded = crowding.crowding(run, self.scheduled)
        self.formatting_by_entry = output.by_entry(run, sampled, "formatting", self.calc_s[causes.FORMATTING])
        self.io_library_by_entry = output.by_entry(run, sampled, "io_library", self.calc_s[causes.FILE_IO])
        self.profiling_io = self._profiling_io()
        pool, no_cpu_s = Pool(run, calls, self.calc_s[causes.POLLING]), self.calc_s[causes.NO_CPU]
        off_cpu = (causes.NO_CPU, causes.SLEEP, causes.POLLING)
        running_s = np.sum([seconds for cause, seconds in self.calc_s.items() if cause not in off_cpu], axis=0)

        self.delays, self.is_master = self._late_ranks(pool, crowding.beyond_usual(self.scheduled, no_cpu_s, running_s))
        self.in_queue = crowding.in_others_turns(pool, self.crowded, no_cpu_s, running_s)
        self.chatter = pool.take_rows(pool.idle * chatter(run))
        in_slices = crowding.for_time_slices(pool, self.crowded, self.calc_s[causes.SLEEP], running_s)
        self.in_queue = compact(self.in_queue + in_slices)
        pool.take_rows(pool.idle * self.is_master.take(run.task))
        self.delays = joined(self.delays, last_to_arrive(pool))
        self.delays += io_in_turns(pool, run.profile.without_nested(run.profile.times.part_s[IO]))

        self.untraced = pool.idle  # waiting and polling for which no single rank is to blame
        self.hidden = pool.hidden  # waiting that only the late rank's shorter calls gave away
        del pool
        self.moving = (calls.moving - self.hidden).clip(0) if self.hidden.any() else calls.moving
        self.io = compact((calls.io - self.hidden).clip(0))
        self.io_cost = compact(self.io + self.profiling_io)  # fewer calls also spare the profiler
        self.by_cause = self._by_cause(calls)
        if run.open_binaries:
            _accounts[run.profile] = self.by_cause

    def _profiling_io(self) -> Floats:
        run, rows = self.run, self.run.profile.rows
        counts = rows.count * (rows.thread == 0)
        per_call_s = np.nan_to_num(ratio(self.calc_s[causes.PROFILER], run.by_task(counts)))
        return compact(counts * run.profile.rows_in_part(IO) * per_call_s.take(run.task))

    def _late_ranks(self, pool: Pool, starved_s: Floats) -> tuple[list[Delay], Mask]:
        run, profile = self.run, self.run.profile
        entry, entries = row_entries(profile), len(profile.times)
        in_calc = self.formatting_by_entry + self.io_library_by_entry
        in_calc = in_calc + np.bincount(entry, self.profiling_io, entries)
        work = profile.without_nested(profile.times.part_s[CALC]) - np.bincount(entry, pool.in_loops, entries)
        work = (work - in_calc - run.spread(starved_s, work.clip(0))).clip(0)
        work_s = np.bincount(run.task_of_entry, work, run.ranks).astype(np.float64)

        delays = held_back(pool, Reason.NO_CPU, int(starved_s.argmax()), starved_s)
        for delay in slow_hosts(pool, work_s):
            is_slow = profile.tasks.host == profile.tasks.host[delay.task]
            work *= np.where(is_slow, np.median(work_s[~is_slow]) / work_s[delay.task], 1)[run.task_of_entry]
            delays.append(delay)
        team, is_master = teams(run), masters(run, work_s + run.whole.part_s[IO])
        file_io = profile.without_nested(profile.times.part_s[IO]) + in_calc
        delays += busiest(pool, Reason.FILE_IO, file_io, team, ~is_master)
        return delays + busiest(pool, Reason.WORK, work, team, ~is_master), is_master

    def _by_cause(self, calls: CallTime) -> dict[str, float]:
        """Means over the ranks, which add up to the longest wall time."""
        run = self.run
        is_large = moves_at_least(run.profile, TRANSFER_BYTES)
        # Polling stays polling, whoever it waits for.
        queued = np.flatnonzero(self.in_queue)
        of_waiting = np.nan_to_num(ratio(calls.waiting[queued], calls.waiting[queued] + calls.polling[queued]))
        queued_s, chatter_s = run.mean(self.in_queue[queued] * of_waiting), run.mean(self.chatter)
        outside_calc = {
            causes.NO_CPU: queued_s,
            causes.WAITING: run.mean(calls.waiting + self.hidden)
            - queued_s
            - chatter_s
            + run.mean(finished_early(run)),
            causes.TRANSFER: run.mean(self.moving * is_large),
            causes.LATENCY: run.mean(self.moving * ~is_large) + chatter_s,
            causes.POLLING: run.mean(calls.polling),
            causes.FILE_IO: run.mean(self.io),
            causes.FORMATTING: run.mean(calls.formatting),
            **{causes.USEFUL + part: run.mean(run.whole.part_s[part]) for part in further_parts(run.profile)},
        }
        seconds = dict.fromkeys(causes.CAUSES, 0.0) | {cause: run.mean(it) for cause, it in self.calc_s.items()}
        for cause, mean_s in outside_calc.items():
            seconds[cause] = seconds.get(cause, 0) + mean_s
        seconds = {cause: max(float(np.nan_to_num(mean_s, posinf=0)), 0) for cause, mean_s in seconds.items()}
        seconds[causes.UNEXPLAINED] = max(run.wall_s - sum(seconds.values()), 0)
        return seconds


def account(profile: Profile) -> dict[str, float]:
    return _accounts.get(profile) or Books(Run(profile, open_binaries=True)).by_cause
