"""The functions in which a late rank differs from the others."""

import numpy as np

from ipm.analyses.findings.unexplained import RegionDiagnosis
from ipm.analyses.samples.calc import calc_by_stack, ranks_in, roots_in
from ipm.analyses.samples.functions import CATEGORY_NAMES, file_name, stack_facts
from ipm.analyses.samples.lines import own_lines
from ipm.base.text import format_seconds
from ipm.model.columns import Floats, Ints, largest
from ipm.model.profile import Profile

MOST_FUNCTIONS = 3
LEAST_SHARE = 0.15  # of the rank's excess; a smaller difference may be noise
ENOUGH_SHARE = 0.6


def extra_work(region: RegionDiagnosis, rank: int, excess_s: float) -> str:
    """A sentence with a space before it, or nothing where the samples do not explain `excess_s` over the mean."""
    profile, ranks = region.profile, ranks_in(region.profile, region.number)
    if not ranks or ranks.sampled < 2 or not region.job.source_lines:
        return ""
    # Only the thread that initialised MPI spends the rank's CALC.
    roots = profile.samples.roots
    chosen = roots_in(profile, region.number) & (roots.thread == 0)
    own_s = calc_by_stack(profile, chosen & (roots.rank == rank))
    others_s = calc_by_stack(profile, chosen & (roots.rank != rank)) / (ranks.sampled - 1)
    owner = _owners(profile)
    more_s = np.bincount(owner, own_s - others_s)
    named, explained_s = [], 0.0
    for at in largest(more_s, MOST_FUNCTIONS).tolist():
        if more_s[at] < LEAST_SHARE * excess_s or explained_s >= ENOUGH_SHARE * more_s.clip(0).sum():
            break
        explained_s += more_s[at]
        named.append(_described(profile, own_s * (owner == at), others_s * (owner == at)))
    return f" Its extra time is in {'; and in '.join(named)}." if named else ""


def _owners(profile: Profile) -> Ints:
    """A number for the function that each stack is charged to: the program's own, with the libraries that it calls."""
    own = own_lines(profile)
    numbers = {line.function: at for at, line in enumerate(own.lines)}
    of_line = np.array([numbers[line.function] for line in own.lines])
    return np.where(own.of_stack, of_line[own.of_stack], len(own.lines) + stack_facts(profile).function)


def _described(profile: Profile, own_s: Floats, others_s: Floats) -> str:
    """Given the seconds of one function's stacks."""
    facts, own, more_s = stack_facts(profile), own_lines(profile), own_s - others_s
    line = own.lines[int(np.bincount(own.of_stack, more_s).argmax())]
    category = int(np.bincount(facts.category, more_s).argmax())
    function = np.bincount(facts.function, more_s * (facts.category == category)).argmax()
    stack = int(np.where(facts.function == function, more_s, -np.inf).argmax())
    running, caller = facts.functions[facts.function[stack]], facts.functions[facts.named[stack]]
    name, theirs = line.function or running.name, format_seconds(others_s.sum()) if others_s.any() else "none"
    text = f"{name} ({line.place})" if line.line else name
    if CATEGORY_NAMES[category] in ("program", "python"):
        text += f" under {caller}" if name == running.name != caller.name else ""
    elif line.function:
        inner = caller.name if caller.module == running.module else file_name(running.module or running.name)
        text += f", mostly {CATEGORY_NAMES[category]} in {inner}"
    return f"{text}: about {format_seconds(own_s.sum())} against {theirs} on the others"
