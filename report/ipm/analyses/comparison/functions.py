"""The sampled time of functions, matched across runs whose binaries may differ."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ipm.analyses.samples.calc import calc_by_stack, ranks_in, roots_in
from ipm.analyses.samples.functions import binary_files, file_name, stack_facts
from ipm.model.profile import MAIN, Profile

MOST_COMPARED = 12
UNNAMED, WHOLE_MODULE = "(unnamed functions)", "(all: a run's binary has changed or is gone)"


class FunctionTimes(NamedTuple):
    """Addresses change with each build, so a module's unnamed functions count as one."""

    seconds: dict[tuple[str, str], float]  # in CALC, as a mean over ranks, by module and function
    nameless: set[str]  # the modules whose files are no longer there
    program: str


class FunctionRow(NamedTuple):
    function: str
    module: str
    seconds: list[float | None]  # for each run; None where it has no samples


def function_times(profile: Profile) -> FunctionTimes:
    if not (ranks := ranks_in(profile, MAIN)):
        return FunctionTimes({}, set(), "")
    facts, files = stack_facts(profile), binary_files(profile)
    by_function = np.bincount(facts.function, calc_by_stack(profile, roots_in(profile, MAIN))) / ranks.sampled
    seconds: dict[tuple[str, str], float] = defaultdict(float)
    for at in np.flatnonzero(by_function).tolist():
        name, module, is_named = facts.functions[at]
        seconds[file_name(module or "-"), name if is_named or not module else UNNAMED] += float(by_function[at])
    nameless = {file_name(binary.path) for binary, found in files.items() if binary.path[:1] == "/" and not any(found)}
    return FunctionTimes(seconds, nameless, next((file_name(it.path) for it in files if it.is_program), ""))


def matched_functions(runs: list[FunctionTimes]) -> list[FunctionRow]:
    """The longest first. The runs' programs count as one module, whatever their names."""
    program = next((run.program for run in reversed(runs) if run.program), "")

    def shared(run: FunctionTimes, module: str) -> str:
        return program if module == run.program else module

    nameless = {shared(run, module) for run in runs for module in run.nameless}
    rows: dict[tuple[str, str], list[float]] = defaultdict(lambda: [0.0] * len(runs))
    for at, run in enumerate(runs):
        for (module, function), seconds in run.seconds.items():
            rows[WHOLE_MODULE if shared(run, module) in nameless else function, shared(run, module)][at] += seconds
    return [
        FunctionRow(*key, [seconds if run.seconds else None for run, seconds in zip(runs, rows[key], strict=True)])
        for key in sorted(rows, key=lambda key: -max(rows[key]))
    ]
