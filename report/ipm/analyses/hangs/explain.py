"""Why a job stands still: who waits for whom, and which ranks hold up the rest."""

import graphlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ipm.analyses.hangs.blocked import Blocked, Messages, blocked_ranks, is_collective
from ipm.analyses.trust import absences
from ipm.base.text import counted, format_seconds, named_ranks
from ipm.model.columns import Floats
from ipm.model.profile import Calling, Profile, cached_per_profile

STUCK_S = 0.25  # A running rank that has been in a call for less is taken to be making progress.
LONG_STUCK_S = 2.0
CYCLE_STEPS_SHOWN = 6
At = Callable[[Calling], str]  # " at solve.c:12", or nothing


@dataclass(frozen=True)
class Wait:
    """Ranks that wait in the same call, at the same site, for the same ranks."""

    ranks: tuple[int, ...]
    site: int
    seconds: float  # the longest of them
    text: str  # "Ranks 0-2 wait in MPI_Barrier for rank 3"


@dataclass(frozen=True)
class Hang:
    kind: str  # "deadlock": a cycle; "held_up": `culprits` are not taking part; "waiting": no cause is known
    culprits: tuple[int, ...]  # for a deadlock, in the order in which each waits for the next
    is_certain: bool  # a deadlock that the calls prove, however short they have been
    told: Callable[[At], str]  # what is wrong, in whole sentences, with the words that `At` gives after each call
    blocked: dict[int, Blocked]
    waits: tuple[Wait, ...]  # the culprits' first, then the longest first

    @property
    def verdict(self) -> str:
        text = self.told(lambda _: "")
        return f"Deadlock: {text[0].lower()}{text[1:]}" if self.kind == "deadlock" else text


@cached_per_profile
def explain_hang(profile: Profile) -> Hang | None:
    """None unless the profile is partial and some rank was waiting for another."""
    if not profile.calling:
        return None
    messages = Messages(profile)
    running = set(profile.tasks.rank[profile.tasks.state == "running"].tolist())
    blocked = {
        rank: entry
        for rank, entry in blocked_ranks(profile, messages).items()
        if rank not in running or entry.call.seconds >= STUCK_S
    }
    if not blocked:
        return None
    if cycle := _cycle({rank: entry.on for rank, entry in blocked.items() if entry.certain}):
        return Hang("deadlock", cycle, True, partial(_cycle_text, cycle, blocked), blocked, _waits(blocked, set(cycle)))
    kind, culprits, told = _diagnose(profile, blocked, messages)
    return Hang(kind, culprits, False, told, blocked, _waits(blocked, set(culprits)))


def _diagnose(
    profile: Profile, blocked: dict[int, Blocked], messages: Messages
) -> tuple[str, tuple[int, ...], Callable[[At], str]]:
    """No function that it returns holds on to the profile, or the cache would keep that alive."""
    awaited = sorted(frozenset().union(*{entry.on for entry in blocked.values()}) - set(blocked))
    if outside := [rank for rank in awaited if rank not in profile.job.absent]:
        return "held_up", *_held_up(profile, outside, blocked, messages)
    lasting = {} if awaited else {rank: entry for rank, entry in blocked.items() if entry.call.seconds >= STUCK_S}
    if cycle := _cycle({rank: entry.on for rank, entry in lasting.items()}):
        has_receive = all(blocked[rank].call.peer >= 0 for rank in cycle)
        advice = " Unless a large message is on its way, the tags or communicators do not match." * has_receive
        return "deadlock", cycle, lambda at: f"{_cycle_text(cycle, blocked, at)}{advice}"
    finished = int((profile.tasks.state == "finished").sum())
    if len(lasting) + finished == profile.job.ranks and any(entry.any_source for entry in lasting.values()):
        ranks = tuple(rank for rank, entry in lasting.items() if entry.any_source)
        call, text = blocked[ranks[0]].call, f"No rank is left to send to {named_ranks(ranks)}"
        return "deadlock", ranks, lambda at: f"{text}, waiting on MPI_ANY_SOURCE in {call.call}{at(call)}."
    is_long = all(entry.call.seconds >= LONG_STUCK_S for entry in lasting.values())
    if len(lasting) + finished == profile.job.ranks and is_long and (odd := _odd_ones(lasting)):
        call, text = blocked[odd[0]].call, _waiting_text(profile, blocked)
        return "deadlock", odd, lambda at: f"Every rank waits, {named_ranks(odd)} in {call.call}{at(call)}. {text}"
    text = _unseen_text(profile, blocked) if awaited else _waiting_text(profile, blocked)
    return "waiting", (), lambda _: text


def _odd_ones(blocked: dict[int, Blocked]) -> tuple[int, ...]:
    """The fewest ranks that are in one call. None where all are in the same, which may only be slow."""
    alike: dict[object, list[int]] = defaultdict(list)
    for rank, (call, *_) in blocked.items():
        alike[call.call, call.communicator, call.peer if is_collective(call) else 0].append(rank)
    return min(map(tuple, alike.values()), key=len) if len(alike) > 1 else ()


def _cycle(waits_for: dict[int, frozenset[int]]) -> tuple[int, ...]:
    """Each set is a node between the ranks that wait and its members, or a collective would need an edge per pair."""
    graph: dict[int | frozenset[int], Iterable[int | frozenset[int]]] = {rank: [on] for rank, on in waits_for.items()}
    graph |= {on: sorted(on) for on in dict.fromkeys(waits_for.values())}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        cycle = [node for node in reversed(error.args[1][1:]) if isinstance(node, int)]
        start = cycle.index(min(cycle))
        return (*cycle[start:], *cycle[:start])
    return ()


def _cycle_text(cycle: tuple[int, ...], blocked: dict[int, Blocked], at: At) -> str:
    steps: list[str] = []
    for rank, target in zip(cycle[:CYCLE_STEPS_SHOWN], [*cycle[1:], cycle[0]], strict=False):
        call = blocked[rank].call
        absent, other = ", which never reached it" if is_collective(call) else "", blocked[target].call
        if absent and other.call == call.call and other.communicator != call.communicator:
            absent = ", which made that call on another communicator"
        steps.append(f"{'rank' if steps else 'Rank'} {rank} waits in {call.call}{at(call)} for rank {target}{absent}")
    if len(cycle) > CYCLE_STEPS_SHOWN:
        return f"{'; '.join(steps)}; and so on, in a cycle of {counted(len(cycle), 'rank')}."
    return f"{'; '.join(steps)} (cycle {' -> '.join(map(str, [*cycle, cycle[0]]))})."


def _held_up(
    profile: Profile, outside: list[int], blocked: dict[int, Blocked], messages: Messages
) -> tuple[tuple[int, ...], Callable[[At], str]]:
    """Tells of the longest wait for ranks that wait for nobody. Of those, the longest silent is the first culprit."""
    outsiders = set(outside)
    held = {on for on in {entry.on for entry in blocked.values()} if not outsiders.isdisjoint(on)}
    longest = max((entry for entry in blocked.values() if entry.on in held), key=lambda entry: entry.call.seconds)
    call, late = longest.call, sorted(outsiders.intersection(longest.on))
    first = late[int(silent_s(profile)[profile.task_of(np.array(late))].argmax())]
    running = profile.is_running
    if is_collective(call):
        verb = "never reached" if not running else "have not reached" if len(late) > 1 else "has not reached"
        waiters = named_ranks(rank for rank, entry in blocked.items() if entry.on is longest.on)
        before, after = f"{named_ranks(late).capitalize()} {verb}", f", holding up {waiters}"
    else:
        before, after = f"Rank {call.rank} {'waits' if running else 'was waiting'} in", f" for {named_ranks(late)}"
    doing, own_call = _doing(profile, first, messages), messages.calls.get(first)

    def told(at: At) -> str:
        return f"{before} {call.call}{at(call)}{after}. Rank {first} {doing}{at(own_call) if own_call else ''}."

    return (first, *(rank for rank in outside if rank != first)), told


def silent_s(profile: Profile) -> Floats:
    """For each task, how long ago its main thread last began or ended a call. Infinite once it has finished."""
    tasks, rows = profile.tasks, profile.rows.where(profile.rows.unfinished & (profile.rows.thread == 0))
    seconds = np.where(tasks.state == "finished", np.inf, np.nan_to_num(tasks.idle_s))
    seconds[profile.task_of(rows.rank)] = rows.seconds
    return seconds


def _doing(profile: Profile, rank: int, messages: Messages) -> str:
    task = profile.task_of(np.array([rank]))[0]
    state, idle_s = profile.tasks.state[task], float(profile.tasks.idle_s[task])
    if state == "finished":
        return "has gone on to MPI_Finalize"
    if call := messages.calls.get(rank):
        return f"{'has' if state == 'running' else 'had'} been in {call.call} for {format_seconds(call.seconds)}"
    if state == "running":
        return f"has been outside MPI for {format_seconds(idle_s)}"
    if rank in profile.last_stacks and profile.last_stacks[rank].why != "ended":
        return f"had been outside MPI for {format_seconds(idle_s)}"
    return "ended outside MPI: it crashed, exited or was killed there"


def _unseen_text(profile: Profile, blocked: dict[int, Blocked]) -> str:
    cause = f"The cause of the wait of {named_ranks(blocked)} may lie on a rank that is not in this profile."
    return " ".join([cause, *absences(profile.job)])


def _waiting_text(profile: Profile, blocked: dict[int, Blocked]) -> str:
    calls = [entry.call for entry in blocked.values()]
    alike = defaultdict(list)
    for call in filter(is_collective, calls):
        alike[call.call, call.communicator, call.members].append(call)
    for first, *rest in alike.values():
        if len(roots := sorted({call.peer for call in (first, *rest)})) > 1:
            return f"The ranks in {first.call} disagree on its root: they name {named_ranks(roots)}."
        if 1 + len(rest) == len(calls) == first.comm_size:
            return f"All of its ranks are in {first.call}: it is slow, or their sizes or communicators differ."
    if profile.job.absent:
        return _unseen_text(profile, blocked)
    return f"No cycle or missing rank explains the wait of {named_ranks(blocked)}."


def _waits(blocked: dict[int, Blocked], culprits: set[int]) -> tuple[Wait, ...]:
    alike = defaultdict(list)
    for entry in blocked.values():
        alike[entry.call.call, entry.call.site, entry.call.region, entry.on].append(entry)
    waits = map(_wait, alike.values())
    return tuple(sorted(waits, key=lambda wait: (culprits.isdisjoint(wait.ranks), -wait.seconds)))


def _wait(entries: list[Blocked]) -> Wait:
    (call, on, _, any_source), ranks = entries[0], tuple(entry.call.rank for entry in entries)
    target = f" for {named_ranks(on)}" if on else " for any rank" if any_source else ""
    text = f"{named_ranks(ranks).capitalize()} {'waits' if len(ranks) == 1 else 'wait'} in {call.call}{target}"
    return Wait(ranks, call.site, max(entry.call.seconds for entry in entries), text)
