"""How far a profile can be trusted: what it lacks, and what it lost."""

from collections import defaultdict
from itertools import islice

from ipm.base.text import counted, format_ranks, format_runs, named_ranks
from ipm.model.absent import UNPROFILED
from ipm.model.profile import SUMMED, Job, Profile

MOST_LABELS = 3
_LOSSES = {
    "site": "{} lost the call site, as the table was full",
    "size": "{} lost the call site and exact size, as the table was full",
    "peer": "{} lost the call site, size and peer, as the table was full",
    "stacks": "{} lost the call site, as there were too many distinct sites",
    "libraries": "{} lost part of the call site, as there were too many libraries",
    "regions": "{} to enter a region had no effect, as there were too many regions",
    "nesting": "{} to enter a region had no effect, as regions were nested too deeply",
    "labels": "{} to enter a region had the label cut short",
    "files": "{} that named a file went to '(other files)', as there were too many files",
    "calls": "{} went unrecorded, for lack of memory",
    "requests": "{} passed the limit on outstanding requests; a rank that dies loses those that it has not completed",
    "threads": "The limit on threads was passed by {count:,}; a rank that dies loses the calls that those were in",
    "communicators": "{} made a communicator that is not told apart from others, as there were too many",
    "store": "{} lost the region or other detail, as the rank's memory for the profile was full",
    "census": "The limit on threads was passed by {count:,}, which have no samples and no times",
    "functions": "The limit on Python functions was passed, so {count:,} places in sites and samples lack a name",
    "spool": "The spool could not grow, so later calls are missing",
}


def absences(job: Job) -> list[str]:
    """A sentence for each reason why ranks are not in the profile."""
    sentences = []
    for why, runs in job.absent.by_reason().items():
        noun = "Rank" if sum(map(len, runs)) == 1 else "Ranks"
        sentences.append(f"{noun} {format_runs(runs)} of {job.ranks:,}: {_reason_in_words(why)}.")
    return sentences


def _reason_in_words(why: str) -> str:
    return f"{why}, since the library was not loaded there, or was off" if why == UNPROFILED else why


def losses(profile: Profile) -> list[str]:
    """A sentence for each way in which the profile falls short of the whole job in full detail."""
    tasks, sentences = profile.tasks, absences(profile.job)
    if unfinished := tasks.rank[tasks.state != "finished"].tolist():
        sentences.append(f"{counted(len(unfinished), 'rank')} ({format_ranks(unfinished)}) did not reach MPI_Finalize.")
    for what, count in profile.lost.items():
        sentence = _LOSSES.get(what, "{} passed a limit of the profiler")
        sentences.append(sentence.format(counted(count, "call"), count=count) + ".")
    return sentences


def signs_of_ipm2(profile: Profile) -> list[str]:
    """A sentence for each sign that the program means MPI_Pcontrol as IPM 2 read it."""
    tasks, sentences = profile.tasks, []
    if paused := tasks.rank[tasks.paused_s > tasks.wall_s / 2].tolist():
        sentences.append(f"Recording was paused for over half of the time on {named_ranks(paused)}.")
    by_label = defaultdict(list)
    for rank, label in sorted(profile.stray_exits.items()):
        by_label[label].append(rank)
    for label, ranks in islice(by_label.items(), MOST_LABELS):
        region = f'the region "{label}", which was not open' if label else "a region without naming it"
        sentences.append(f"{named_ranks(ranks).capitalize()} left {region}.")
    return sentences


def pcontrol_can_pause(job: Job) -> bool:
    return "IPM_PCONTROL=IPM2" not in ("".join(setting.upper().split()) for setting in job.settings)


def is_terse(profile: Profile) -> bool:
    """Whether the profile has only each call's totals: no sizes, peers or sites."""
    return bool((profile.rows.folded == SUMMED).all()) and len(profile.rows) > 0
