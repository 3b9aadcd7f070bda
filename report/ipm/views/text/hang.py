"""Who waits for whom, and the ranks' stacks, in plain text."""

from ipm.analyses.findings.hung import standstill
from ipm.analyses.hangs.explain import explain_hang
from ipm.analyses.hangs.stacks import stack_tree, unseen_ranks
from ipm.analyses.sites import sources
from ipm.base.text import format_ranks, format_seconds
from ipm.model.profile import NONE, Profile
from ipm.views.text.aligned import aligned, more_lines, wrapped

MOST_WAITS, MOST_BRANCHES = 8, 60


def hang_lines(profile: Profile) -> list[str]:
    hang = explain_hang(profile)
    if not hang:
        return []
    lines = wrapped(hang.verdict, 0)
    for wait in hang.waits[:MOST_WAITS]:
        place = "" if wait.site == NONE else f", at {sources(profile)[wait.site]}"
        lines += wrapped(f"{wait.text} ({format_seconds(wait.seconds)}){place}", 2)
    return [*lines, *more_lines(len(hang.waits) - MOST_WAITS, "wait", hint=""), ""]


def lines_before_findings(profile: Profile) -> list[str]:
    """A hang that is a finding is told there."""
    return [] if standstill(profile) else hang_lines(profile)


def stack_lines(profile: Profile, full: bool) -> list[str]:
    if not profile.last_stacks:
        return []
    tree = stack_tree(profile)
    shown = tree if full else tree[:MOST_BRANCHES]
    time_s = max(stack.time_s for stack in profile.last_stacks.values())
    rows = [["Ranks", f"stack after {format_seconds(time_s)}, outermost first"]]
    rows += [[format_ranks(branch.ranks), "  " * branch.depth + branch.step.text] for branch in shown]
    lines = aligned(rows, {0, 1}) + more_lines(len(tree) - len(shown), "line") if tree else []
    return ["", *lines, *(line for sentence in unseen_ranks(profile) for line in wrapped(sentence, 0))]
