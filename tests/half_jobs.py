"""Jobs of robustness/programs/first_call.c in which some ranks lack the library."""

import itertools
import random
from pathlib import Path

import pytest
from mpi_jobs import LIBRARY, only_profile, run
from rough_jobs import counts, ranks_in, read_profile

SOURCE = Path(__file__).parent / "robustness" / "programs" / "first_call.c"
CHOOSE = """
case ,$BARE, in *,${PMI_RANK:-${PMIX_RANK:-$PMI_ID}},*) eval "$WITHOUT" ;; *) export LD_PRELOAD="$WITH" ;; esac
exec "$@"
"""


def bare_ranks(which, ranks):
    half = sorted(random.Random(ranks).sample(range(ranks), ranks // 2))
    return {"first": [0], "last": [ranks - 1], "middle": [ranks // 2], "half": half}[which]


def cases(sizes):
    """Each size has each choice of bare ranks, and both first calls."""
    calls = itertools.cycle(["collective", "wildcard", "wildcard", "collective"])
    return [
        pytest.param(ranks, bare_ranks(which, ranks), next(calls), id=f"{which}-of-{ranks}")
        for ranks in sizes
        for which in (["first", "last"] if ranks == 2 else ["first", "last", "middle", "half"])
    ]


def rank_command(program, bare, first_call, without=":"):
    """`without` is what the shell of a bare rank does instead of preloading."""
    settings = [f"BARE={','.join(map(str, bare))}", f"WITH={LIBRARY}", f"WITHOUT={without}"]
    return ["env", *settings, "sh", "-c", CHOOSE, "sh", program, first_call]


def named_ranks(text):
    runs = [run.split("-") for run in text.split(",")]
    return [rank for run in runs for rank in range(int(run[0]), int(run[-1]) + 1)]


def run_and_check(launcher, command, ranks, bare, folder, env=None):
    job = run([*launcher, *command], folder, env)
    assert (job.returncode, job.stdout) == (0, f"{ranks} right, 0 stray\n"), job.stderr
    assert job.stderr.count("#IPMv") == 1 and f"absent    : {len(bare)} of the job's {ranks} ranks" in job.stderr
    profile = read_profile(only_profile(folder))
    (absent,) = profile.iter("absent")
    assert (profile.get("partial"), absent.get("why"), named_ranks(absent.get("ranks"))) == ("1", "unprofiled", bare)
    assert ranks_in(profile) == [rank for rank in range(ranks) if rank not in bare]
    assert {counts(task)["MPI_Allreduce"] for task in profile.iter("task")} == {2}
    return job
