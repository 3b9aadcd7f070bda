"""What the samples add to a finding: the functions in which ranks differ, and the line that formats."""

import numpy as np

from ipm.analyses.findings.diagnosis import Diagnosis
from ipm.analyses.samples.calc import calc_by_stack, roots_in
from ipm.analyses.samples.functions import CATEGORY_NAMES, file_name, stack_facts
from ipm.analyses.samples.lines import own_lines
from ipm.analyses.sites import Place
from ipm.base.text import format_seconds
from ipm.model.columns import Floats, Ints, Mask, largest
from ipm.model.profile import Profile

MOST_FUNCTIONS = 3
LEAST_SHARE = 0.15  # of the rank's excess; a smaller difference may be noise
ENOUGH_SHARE = 0.6
LEAST_JOB_S, MOST_SHARED_WORK = 0.1, 0.3


def _mean_calc(job: Diagnosis, region: int, tasks: Mask) -> Floats | None:
    """By stack, over those of these ranks that have samples. Only the thread that initialised MPI spends CALC."""
    profile, roots = job.profile, job.profile.samples.roots
    own = tasks[profile.task_of(roots.rank)]
    if not (job.open_binaries and own.any()):
        return None
    return calc_by_stack(profile, own & roots_in(profile, region) & (roots.thread == 0)) / len(
        np.unique(roots.rank[own])
    )


def extra_work(job: Diagnosis, region: int, late: Mask, others: Mask, excess_s: float) -> tuple[str, Place | None]:
    """A sentence with a space before it, and its first line; nothing where the samples do not explain `excess_s`."""
    own_s, others_s = _mean_calc(job, region, late), _mean_calc(job, region, others)
    if own_s is None or others_s is None:
        return "", None
    owner = _owners(job.profile)
    more_s = np.bincount(owner, own_s - others_s)
    named, explained_s = [], 0.0
    for at in largest(more_s, MOST_FUNCTIONS).tolist():
        if more_s[at] < LEAST_SHARE * excess_s or explained_s >= ENOUGH_SHARE * more_s.clip(0).sum():
            break
        explained_s += more_s[at]
        named.append(_described(job.profile, own_s * (owner == at), others_s * (owner == at)))
    return (
        (f" Its extra time is in {'; and in '.join(text for text, _ in named)}.", named[0][1]) if named else ("", None)
    )


def other_functions(job: Diagnosis, region: int, late: Mask, others: Mask) -> str | None:
    """The others' longest functions, if most of their work is in functions that the late ranks do not run."""
    own_s, others_s = _mean_calc(job, region, late), _mean_calc(job, region, others)
    if own_s is None or others_s is None or others_s.sum() < max(LEAST_JOB_S, own_s.sum() / 10):
        return None
    facts = stack_facts(job.profile)
    late_s, their_s = (np.bincount(facts.named, seconds) for seconds in (own_s, others_s))
    if np.minimum(late_s, their_s).sum() > MOST_SHARED_WORK * their_s.sum():
        return None
    only_s = (their_s - late_s).clip(0)
    return " and ".join(facts.functions[at].name for at in largest(only_s, 2) if only_s[at] >= only_s.max() / 3)


def formatting_place(job: Diagnosis, region: int) -> str | None:
    """The program's own line, or function, under which most text is formatted."""
    if (seconds := _mean_calc(job, region, np.ones(job.ranks, np.bool_))) is None:
        return None
    own = own_lines(job.profile)
    formats = stack_facts(job.profile).category == CATEGORY_NAMES.index("formatting")
    line = int(np.bincount(own.of_stack, seconds * formats).argmax())
    return str(own.lines[line]) if line else None


def _owners(profile: Profile) -> Ints:
    """A number for the function that each stack is charged to: the program's own, with the libraries that it calls."""
    own = own_lines(profile)
    numbers = {line.function: at for at, line in enumerate(own.lines)}
    of_line = np.array([numbers[line.function] for line in own.lines])
    return np.where(own.of_stack, of_line[own.of_stack], len(own.lines) + stack_facts(profile).function)


def _described(profile: Profile, own_s: Floats, others_s: Floats) -> tuple[str, Place | None]:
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
        text += f", inlined in {running}" if name != running.name and running.is_named and line.line else ""
    elif line.function:
        inner = caller.name if caller.module == running.module else file_name(running.module or running.name)
        text += f", mostly {CATEGORY_NAMES[category]} in {inner}"
    place = Place(name, line.file, line.line, running.module or "", 0) if line.line else None
    return f"{text}: about {format_seconds(own_s.sum())} against {theirs} on the others", place
