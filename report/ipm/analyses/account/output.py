"""The CALC that belongs to file I/O: formatting, I/O libraries, and the rest of the functions that do those."""

import numpy as np

from ipm.analyses.account.run import Run
from ipm.analyses.samples.cpu_time import by_root
from ipm.analyses.samples.functions import CATEGORY_NAMES, stack_facts
from ipm.model.columns import Floats
from ipm.model.profile import EMPTY_STACK


def by_entry(run: Run, category: str, of_tasks: Floats) -> Floats:
    """Shares out each rank's seconds in a category over its regions, as its samples are."""
    profile, weights = run.profile, np.zeros(len(run.profile.times))
    if of_tasks.any():
        facts, roots = stack_facts(profile, run.open_binaries), profile.samples.roots
        chosen = (facts.category == CATEGORY_NAMES.index(category)) & (facts.call == EMPTY_STACK)
        root, _, seconds = by_root(profile, np.where(chosen, 0, -1))
        np.add.at(weights, profile.time_of(roots.rank[root], roots.region[root]).clip(0, len(weights) - 1), seconds)
    return run.spread(of_tasks, weights)
