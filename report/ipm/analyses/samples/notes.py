"""What the samples lack, why, and what to do about it."""

from collections import defaultdict

import numpy as np

from ipm.analyses.binaries.remedies import remedy
from ipm.analyses.samples.calc import calc_by_stack, roots_in
from ipm.analyses.samples.cpu_time import unsampled
from ipm.analyses.samples.functions import CATEGORY_NAMES, binary_files, file_name, stack_facts
from ipm.analyses.trust import is_terse
from ipm.base.text import format_percent, format_seconds, named_ranks
from ipm.model.profile import FULL, MAIN, Binary, Profile, cached_per_profile

WORTH_SHARE = 0.05  # of the samples in CALC
MOST_BINARIES = 3


@cached_per_profile
def sample_notes(profile: Profile) -> list[str]:
    """Whole sentences. A profile without samples gets at least one."""
    troubles = _troubles(profile)
    if not len(profile.samples):
        return troubles or ([] if is_terse(profile) else _shortfall(profile)) or [_why_none(profile)]
    return [*troubles, *_shortfall(profile), *_lack_of_names(profile)]


def _troubles(profile: Profile) -> list[str]:
    table = profile.module_tables.get("sampling")
    if not table or table.types.get("trouble") != "text":
        return []
    ranks: dict[str, list[int]] = {}
    for rank, trouble in zip(table.columns["rank"].tolist(), table.columns["trouble"].tolist(), strict=True):
        if trouble:
            ranks.setdefault(trouble, []).append(rank)
    what = "Samples are missing" if len(profile.samples) else "There are no samples"
    return [f"{what} on {named_ranks(listed)}: {trouble}." for trouble, listed in list(ranks.items())[:3]]


def _why_none(profile: Profile) -> str:
    if profile.job.format == 0:
        return "Logs of IPM 2 and earlier have no samples."
    if "sampling" not in profile.module_tables:
        return "Sampling was off. To see inside CALC, use `ipm run`, or set IPM_SAMPLE_HZ=250."
    if is_terse(profile):
        return "A terse profile has no samples. Run again with IPM_LOG=full."
    return "There are no samples: the job used too little CPU time for one."


def _shortfall(profile: Profile) -> list[str]:
    short = unsampled(profile)
    if not len(short):
        return []
    return [
        f"Not sampled: {format_seconds(float(short.seconds.sum()))} of CPU time in all, "
        f"on {named_ranks(set(short.rank.tolist()))}. A thread that blocks signals has no samples, "
        "and one that shares its core may have few."
    ]


def _lack_of_names(profile: Profile) -> list[str]:
    facts, seconds = stack_facts(profile), calc_by_stack(profile, roots_in(profile, MAIN))
    shares = seconds / (seconds.sum() or 1)
    in_program = np.bincount(facts.function, shares * (facts.category == CATEGORY_NAMES.index("program"))).tolist()
    # What spins in a threading runtime needs no name.
    working = np.bincount(facts.function, shares * (facts.category != CATEGORY_NAMES.index("thread_wait"))).tolist()
    unnamed: dict[str | None, float] = defaultdict(float)
    own: dict[str | None, float] = defaultdict(float)
    for function, working_share, own_share in zip(facts.functions, working, in_program, strict=False):
        unnamed[function.module] += 0 if function.is_named else working_share
        own[function.module] += own_share
    notes: dict[str, float] = {}
    for binary, files in binary_files(profile).items():
        if binary.path.startswith("/") and (share := unnamed[binary.path]) >= WORTH_SHARE:
            notes[_no_names(binary, share) if files.own else _changed(binary, share)] = share
        elif (share := own[binary.path]) >= WORTH_SHARE and files.own and not files.with_lines:
            notes[f"{_has(binary, share)}, and no source lines. {remedy(binary, 'Compile it with -g')}"] = share
    frames = profile.samples.frames
    if FULL in frames:
        crowded_out = profile.samples.stacks.innermost(profile.samples.stacks.frame == frames.index(FULL)) > 0
        if (share := float(shares[crowded_out].sum())) >= WORTH_SHARE:
            notes[f"{format_percent(share)} of the samples lack their callers and lines: their table was full."] = share
    return sorted(notes, key=lambda note: -notes[note])[:MOST_BINARIES]


def _has(binary: Binary, share: float) -> str:
    return f"{file_name(binary.path)} has {format_percent(share)} of the samples"


def _no_names(binary: Binary, share: float) -> str:
    return (
        f"{_has(binary, share)} in functions without names. {remedy(binary, 'Compile it with -g and do not strip it')}"
    )


def _changed(binary: Binary, share: float) -> str:
    return (
        f"{_has(binary, share)}, but has changed since the run or is not on this machine. "
        f"For names, make the report where that build lies at {binary.path}."
    )
