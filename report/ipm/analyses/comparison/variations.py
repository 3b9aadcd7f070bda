"""Runs that differ in one thing: how much faster one is than the other, and why."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ipm.analyses.comparison.causes import matched_causes
from ipm.analyses.comparison.functions import matched_functions
from ipm.analyses.comparison.runs import Key, Run, divide, matched_regions
from ipm.analyses.comparison.scaling import Comparison, Entry
from ipm.analyses.comparison.verdict import GOOD_EFFICIENCY
from ipm.base.text import format_number, format_seconds

LEAST_SHARE, MOST_SHIFTS = 0.005, 4
MOST_PAIRS = 40
SIZE = "size"


class Shift(NamedTuple):
    """Seconds per rank of one cause, region or function."""

    name: str
    before_s: float
    after_s: float

    @property
    def change_s(self) -> float:
        return self.after_s - self.before_s


@dataclass(frozen=True)
class Pair:
    """Of runs that were repeated, the median stands for all."""

    before: Entry
    after: Entry
    overlaps: bool  # whether the times of the repeated runs do
    # Each has its greatest change first.
    causes: list[Shift]
    regions: list[Shift]  # without those nested in them
    functions: list[Shift]

    @property
    def speed_up(self) -> float:
        return divide(self.before.region.wall_s, self.after.region.wall_s)

    @property
    def differs(self) -> bool:
        return not self.overlaps and not GOOD_EFFICIENCY <= self.speed_up <= 1 / GOOD_EFFICIENCY

    @property
    def reason(self) -> str:
        """The greatest change of each kind that goes the way of the whole."""
        if not self.differs:
            return "Their repeated runs overlap in time." if self.overlaps else ""
        sign = -1 if self.speed_up > 1 else 1
        kinds = {"cause": self.causes, "region": self.regions, "function": self.functions}
        clauses = [
            f"by {kind} in {shift.name} ({format_seconds(abs(shift.change_s))})"
            for kind, shifts in kinds.items()
            if (shift := next((it for it in shifts if sign * it.change_s > 0), None))
        ]
        return f"It {'saves' if sign < 0 else 'loses'} most {'; '.join(clauses)}." if clauses else ""


class Variation(NamedTuple):
    before: str
    after: str
    pairs: list[Pair]

    @property
    def sentence(self) -> str:
        faster = [pair for pair in self.pairs if pair.differs and pair.speed_up > 1]
        slower = [pair for pair in self.pairs if pair.differs and pair.speed_up < 1]
        if faster and slower:
            return f"{self._subject} is faster than {self.before} in {_runs(faster)}, and slower in {_runs(slower)}."
        if not (faster or slower):
            bound = "the scatter of" if any(pair.overlaps for pair in self.pairs) else "5% of"
            return f"{self._subject} is within {bound} {self.before}."
        factors = sorted(max(pair.speed_up, 1 / pair.speed_up) for pair in faster or slower)
        times = " to ".join(dict.fromkeys(map(format_number, (factors[0], factors[-1]))))
        where = "" if len(factors) == len(self.pairs) else f" in {len(factors)} of {len(self.pairs)} pairs of runs"
        claim = f"is {times} x as fast as" if faster else f"takes {times} x as long as"
        return f"{self._subject} {claim} {self.before}{where}."

    @property
    def _subject(self) -> str:
        return re.sub("^(running|argument) ", lambda word: word[0].capitalize(), self.after)


def _runs(pairs: list[Pair]) -> str:
    return pairs[0].after.label + (f" and {len(pairs) - 1} more" if pairs[1:] else "")


def variations(comparison: Comparison) -> list[Variation]:
    """Two runs are always a pair. Among more, a change of size alone is scaling, and is left to that."""
    runs = [entry for entry in comparison.rated if entry.region.wall_s > 0]
    facts = _facts([entry.run for entry in runs])
    repeats: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for at, entry in enumerate(runs):
        repeats[tuple(values[at] for values in facts.values())].append(entry)
    sides: dict[tuple[str, str], list[tuple[list[Entry], list[Entry]]]] = defaultdict(list)
    for at, name in enumerate(facts):
        firsts: dict[tuple[str, ...], tuple[str, ...]] = {}
        for key, entries in repeats.items() if name != SIZE else ():
            if (first := firsts.setdefault(key[:at] + key[at + 1 :], key)) != key:
                words = (repeats[first][0].label, entries[0].label) if name == "build" else (first[at], key[at])
                sides[words].append((repeats[first], entries))
    paired = {entry.run for found in sides.values() for pair in found for side in pair for entry in side}
    for entry in runs[1:]:
        if entry.run not in paired and (len(runs) == 2 or entry.run.cores == runs[0].run.cores):
            sides[runs[0].label, entry.label].append(([runs[0]], [entry]))
    room, kept = max(MOST_PAIRS // max(len(sides), 1), 1), list(sides.items())[:MOST_PAIRS]
    return [Variation(*words, [_pair(*it) for it in found[-room:]]) for words, found in kept]


def _facts(runs: list[Run]) -> dict[str, list[str]]:
    """What profiles record of how they were run, in words that can stand in a sentence; only what differs."""
    facts = {
        SIZE: [f"{run.ranks} ranks on {run.cores} cores" for run in runs],
        "hosts": [f"running on {len(run.hosts):,} host{'s' * (len(run.hosts) != 1)}" for run in runs],
        "mpi": [" ".join(run.job.mpi_library.partition(",")[0].split()) for run in runs],
        "build": [f"{run.job.name} {run.build_id}" for run in runs],
    }
    arguments = [run.job.command.split()[1:] for run in runs]
    if len(set(map(len, arguments))) > 1:
        facts["arguments"] = [f"`{' '.join(words)}`" if words else "running without arguments" for words in arguments]
    else:
        for at in range(len(arguments[0]) if arguments else 0):
            facts[f"argument {at}"] = [_argument(words, at) for words in arguments]
    return {name: values for name, values in facts.items() if len(set(values)) > 1}


def _argument(words: list[str], at: int) -> str:
    if at and words[at - 1].startswith("-") and not words[at].startswith("-"):
        return f"`{words[at - 1]} {words[at]}`"
    return f"argument {at + 1} = {words[at]}" if words[at].replace(".", "").isdecimal() else f"`{words[at]}`"


def _pair(befores: list[Entry], afters: list[Entry]) -> Pair:
    sides = [sorted(side, key=lambda entry: entry.region.wall_s) for side in (befores, afters)]
    before, after = (side[(len(side) - 1) // 2] for side in sides)
    shortest, longest = ([side[at].region.wall_s for side in sides] for at in (0, -1))
    runs = [before.run, after.run]

    def greatest(shifts: Iterable[Shift]) -> list[Shift]:
        least_s = LEAST_SHARE * max(before.region.wall_s, after.region.wall_s)
        return sorted((it for it in shifts if abs(it.change_s) >= least_s), key=lambda it: -abs(it.change_s))[
            :MOST_SHIFTS
        ]

    def own_s(run: Run, key: Key) -> float:
        return sum(run.regions[key].own_s.values()) if key in run.regions else 0.0

    keys = list(matched_regions(runs))
    functions = matched_functions([run.functions for run in runs]) if all(it.functions.seconds for it in runs) else []
    return Pair(
        before,
        after,
        len(befores) + len(afters) > 2 and max(shortest) <= min(longest),
        greatest(Shift(row.title, *row.seconds) for row in matched_causes([run.cause_s for run in runs], 0)),
        greatest(Shift(key.name, *(own_s(run, key) for run in runs)) for key in keys if len(keys) > 2),
        greatest(
            Shift(_function_name(row.function, row.module), *(it or 0 for it in row.seconds)) for row in functions
        ),
    )


def _function_name(function: str, module: str) -> str:
    return f"{module} {function}" if function.startswith("(") and module != "-" else function
