from itertools import islice

import numpy as np
from ipm.analyses.account.books import account
from ipm.analyses.account.causes import WAITING
from ipm.analyses.findings.hung import headline
from ipm.analyses.hangs.blocked import current_calls
from ipm.analyses.hangs.explain import explain_hang
from ipm.analyses.hangs.stacks import stack_tree, unseen_ranks
from ipm.analyses.resources.threads import thread_counts, thread_efficiency
from ipm.analyses.sites import sources
from ipm.analyses.trust import absences, is_terse
from ipm.base.text import format_ranks
from ipm.model.columns import largest, pick
from ipm.model.profile import MAIN, NONE, Profile
from ipm.tables.account_outline import in_sentence, outline
from ipm.tables.breakdown import by_region, time_names
from ipm.tables.calls import by_call
from ipm.tables.records import records
from ipm.tables.samples import inside_calc
from ipm.views.html.shared.encoding import Json

MOST_STOPPED, MOST_ROWS = 64, 5


def for_template(profile: Profile) -> Json:
    means, hang, tasks = by_region(profile), explain_hang(profile), profile.tasks
    outermost = np.flatnonzero([region.parent == MAIN and profile.has_regions for region in profile.regions])
    longest = outermost[largest(means["wall_s"][outermost], MOST_ROWS)].tolist()
    # The ranks that hold up the rest come first, then the others that did not finish.
    order = np.lexsort((tasks.state == "finished", ~np.isin(tasks.rank, hang.culprits if hang else ())))

    def times(region: int) -> Json:
        return next(records({name: means[f"{name}_s"][[region]] for name in time_names(profile)}))

    return {
        "account": outline(profile),
        "in_sentence": in_sentence,
        "whole": times(MAIN),
        "further_waiting_s": account(profile)[WAITING]
        - float(np.nan_to_num(means["wait_s"][MAIN]) + means["lbst_s"][MAIN]),
        "efficiency": pick(means, MAIN),
        "thread_efficiency": thread_efficiency(profile)[MAIN] if thread_counts(profile).max() > 1 else np.nan,
        "is_terse": is_terse(profile),
        "longest_regions": {region: times(region) for region in longest},
        "longest_functions": list(islice(records(calc.functions), MOST_ROWS)) if (calc := inside_calc(profile)) else [],
        "longest_calls": list(records(by_call(profile)))[:MOST_ROWS],
        "absences": absences(profile.job),
        "hang": hang,
        "hang_headline": headline(profile),
        "stack_tree": [(format_ranks(it.ranks), it.depth, it.step) for it in stack_tree(profile)],
        "unseen_ranks": unseen_ranks(profile),
        "stopped": order[:MOST_STOPPED].tolist(),
        "calling": current_calls(profile),
        "place_of": lambda site: "" if site == NONE else str(sources(profile)[site]),
    }
